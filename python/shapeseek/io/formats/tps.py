"""TPS files, as Rohlf's tpsDig writes them.

A specimen starts at ``LM=n``, with n landmarks. ``CURVES=k`` or ``OUTLINES=k`` is followed by k
blocks of ``POINTS=n``. ``IMAGE=``, ``ID=``, ``SCALE=`` and the like come last. y is up.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..._errors import ShapeError
from .._record import BadLine, NoOutlines, Options, Part, Record, failing
from .._rings import comes_back
from .._text import number, quoted


@dataclass
class _Block:
    """A ``KEY=value`` line, and the lines of numbers under it."""

    line: int
    key: str
    value: str
    rows: list[tuple[int, str]] = field(default_factory=list)

    def count(self) -> int:
        if not self.value.isdecimal():
            raise BadLine(self.line, f"{self.key}={quoted(self.value)} is not a count")
        return int(self.value)


def records(content: str, path: Path, options: Options) -> Iterator[Record]:
    """One record for each curve or outline."""
    specimen: list[_Block] = []
    for line, text in enumerate(content.split("\n"), 1):
        key, is_key, value = text.partition("=")
        key = key.strip().upper()
        if is_key and key in ("LM", "LM3"):
            yield from _specimen(specimen, options)
            specimen = []
        elif not key:
            continue
        elif not specimen:
            raise BadLine(line, f"a TPS file starts with LM=, not {quoted(text)}")
        if is_key:
            specimen.append(_Block(line, key, value.strip()))
        else:
            specimen[-1].rows.append((line, text))
    yield from _specimen(specimen, options)


def _specimen(blocks: list[_Block], options: Options) -> list[Record]:
    if not blocks:
        return []
    try:
        return _curves(blocks, options)
    except ShapeError as error:
        return [failing(error)]  # the next specimen may be sound


def _curves(blocks: list[_Block], options: Options) -> list[Record]:
    landmarks, *rest = blocks
    meta: dict[str, Any] = {}
    curves: list[tuple[_Block, bool | None]] = []
    heads: list[tuple[_Block, int]] = []
    for block in rest:
        if block.key == "POINTS":
            curves.append((block, True if heads and heads[-1][0].key == "OUTLINES" else None))
        elif block.key in ("CHAIN", "RADII", "RADIIXY"):
            raise BadLine(block.line, f"{block.key}= is not read; save the outlines as POINTS=")
        elif block.rows and block.key not in ("COMMENT", "VARIABLES"):
            raise BadLine(block.rows[0][0], f"{quoted(block.rows[0][1])} belongs to no curve")
        elif block.key in ("CURVES", "OUTLINES"):
            heads.append((block, len(curves)))
        elif block.key.lower() in meta and block.key != "COMMENT":
            raise BadLine(block.line, f"a second {block.key}= in one specimen; is LM= missing?")
        elif block.value:
            meta[block.key.lower()] = block.value
            if block.key == "SCALE":
                meta["scale"] = _scale(block)
    ends = [start for _, start in heads[1:]] + [len(curves)]
    for (head, start), end in zip(heads, ends, strict=False):
        if head.count() != end - start:
            raise BadLine(head.line, f"{head.key}={head.value}, but {end - start} follow")

    extra = len(landmarks.rows) - landmarks.count()
    if extra < 0 or (extra and curves):
        _check_count(landmarks)
    if landmarks.key == "LM3":
        raise NoOutlines(f"line {landmarks.line}: the specimen is in three dimensions")
    if not curves and (extra or not landmarks.rows or options.closed is None):
        hint = "; pass closed= to take its landmarks as one" if landmarks.rows else ""
        why = f", and {extra} points under no POINTS=" if extra else hint
        raise NoOutlines(f"line {landmarks.line}: the specimen has no curve or outline{why}")
    id = meta.pop("id", None)
    return [
        Record(
            partial(_parts, block, closed, meta.get("scale", 1.0)),
            id=id,
            meta={**meta, "curve": place} if len(curves) > 1 else meta,
            y_down=False,
            where=f"curve at line {block.line}",
            image=meta.get("image"),
        )
        for place, (block, closed) in enumerate(curves or [(landmarks, None)], 1)
    ]


def _scale(block: _Block) -> float:
    scale = number(block.value, block.line)
    if scale <= 0:
        raise BadLine(block.line, f"SCALE={block.value} is not a size")
    return scale


def _check_count(block: _Block) -> None:
    if len(block.rows) != block.count():
        raise BadLine(block.line, f"{block.key}={block.value}, but {len(block.rows)} points follow")


def _parts(block: _Block, closed: bool | None, scale: float) -> list[Part]:
    _check_count(block)
    rows = []
    for line, text in block.rows:
        words = text.split()
        if len(words) != 2:
            raise BadLine(line, f"{quoted(text)} is not an x and a y")
        rows.append([number(word, line) for word in words])
    if not rows:
        return []
    points = scale * np.array(rows)
    # Curves have too few points for the rule that bare points follow, and most of them are open.
    return [Part(points, closed or comes_back(points))]
