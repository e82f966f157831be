"""TPS files, as Rohlf's tpsDig writes them.

A specimen starts at ``LM=n``, with n landmarks. ``CURVES=k`` or ``OUTLINES=k`` is followed by k
blocks of ``POINTS=n``. ``IMAGE=``, ``ID=``, ``SCALE=`` and the like come last. y is up.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..._errors import ShapeError
from .._record import BadLine, NoOutlines, Options, Part, Record, failing
from .._rings import comes_back
from .._text import numbers, quoted


class _Block(NamedTuple):
    """A ``KEY=value`` line, and the lines of numbers under it."""

    line: int
    key: str
    value: str
    body: str  # from the end of its own line

    @property
    def rows(self) -> list[tuple[int, str]]:
        """The lines under it that are not blank, each after its number."""
        return [row for row in enumerate(self.body.split("\n"), self.line) if row[1].strip()]

    def declared(self) -> int:
        if not self.value.isdecimal() or len(self.value) > 18:
            raise BadLine(self.line, f"{self.key}={quoted(self.value)} is not a count")
        return int(self.value)


def records(content: str, path: Path, options: Options) -> Iterator[Record]:
    """One record for each curve or outline."""
    specimen: list[_Block] = []
    for block in _blocks(content):
        if block.key in ("LM", "LM3"):
            yield from _specimen(specimen, options)
            specimen = []
        elif not specimen:
            raise BadLine(block.line, f"a TPS file starts with LM=, not {quoted(block.key + '=')}")
        specimen.append(block)
    yield from _specimen(specimen, options)


def _blocks(content: str) -> Iterator[_Block]:
    def next_key(after: int) -> int:
        """The start of the next line that has an equals sign."""
        sign = content.find("=", after)
        return len(content) if sign < 0 else content.rfind("\n", 0, sign) + 1

    content += "\n"
    start = next_key(0)
    for line, text in _Block(1, "", "", content[:start]).rows:
        raise BadLine(line, f"a TPS file starts with LM=, not {quoted(text)}")
    line = 1 + content.count("\n", 0, start)
    while start < len(content):
        end = content.index("\n", start)
        key, _, value = content[start:end].partition("=")
        start = next_key(end)
        yield _Block(line, key.strip().upper(), value.strip(), content[end:start])
        line += content.count("\n", end, start)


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
        elif block.body.strip() and block.key not in ("COMMENT", "VARIABLES"):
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
        if head.declared() != end - start:
            raise BadLine(head.line, f"{head.key}={head.value}, but {end - start} follow")

    extra = len(landmarks.rows) - landmarks.declared()
    if extra < 0 or (extra and curves):
        _check_count(landmarks, len(landmarks.rows))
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
    scale, *more = numbers(block.value, block.line).tolist()
    if scale <= 0 or more:
        raise BadLine(block.line, f"SCALE={block.value} is not a size")
    return float(scale)


def _check_count(block: _Block, count: int) -> None:
    if count != block.declared():
        raise BadLine(block.line, f"{block.key}={block.value}, but {count} points follow")


def _parts(block: _Block, closed: bool | None, scale: float) -> list[Part]:
    points = scale * numbers(block.body, block.line, pairs=True).reshape(-1, 2)
    _check_count(block, len(points))
    # Curves have too few points for the rule that bare points follow, and most of them are open.
    return [Part(points, closed or comes_back(points))] if len(points) else []
