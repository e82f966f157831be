"""Giving each shape of a read its id."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .._shape import Shape


class Found(NamedTuple):
    """A shape whose id is not settled, with what could go into it."""

    shape: Shape
    file: str | None = None  # the path below the sources' common folder
    own: str | None = None  # the format's id
    label: str | None = None  # the value in a label image
    guessed_open: bool = False


def settle(found: Sequence[Found]) -> list[Shape]:
    """The shapes under ids that do not repeat. An id that the user gave is never changed."""
    ids = [_plain(item) for item in found]
    origins: dict[str | None, set[str | None]] = {}
    for id, item in zip(ids, found, strict=True):
        origins.setdefault(id, set()).add(item.file)
    for i, item in enumerate(found):
        if item.file and item.own and len(origins[ids[i]]) > 1:
            ids[i] = f"{item.file}:{ids[i]}"

    uses = Counter(ids)
    serial: Counter[str] = Counter()
    shapes = []
    for id, (shape, *_) in zip(ids, found, strict=True):
        if shape.id is None and id is not None:
            name = id
            while uses[id] > 1 and name in uses:
                serial[id] += 1
                name = f"{id}#{serial[id]}"
            shape = shape.renamed(name)
        shapes.append(shape)
    return shapes


def number(shapes: list[Shape]) -> None:
    """Give "0", "1", ... to the shapes that have no id, leaving out numbers already in use."""
    ids = [shape.id for shape in shapes]
    if None in ids:
        taken = set(ids)
        free = (id for id in map(str, itertools.count()) if id not in taken)
        for i, id in enumerate(ids):
            if id is None:
                shapes[i] = shapes[i].renamed(next(free))


def _plain(item: Found) -> str | None:
    if item.shape.id is not None:
        return item.shape.id
    pieces = (item.own or item.file, item.label)
    return "#".join(piece for piece in pieces if piece is not None) or None
