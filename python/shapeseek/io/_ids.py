"""Giving each shape of a read its id."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .._shape import Shape
from ._shapes import Shapes


class Origin(NamedTuple):
    """What could go into a shape's id."""

    file: str | None = None  # the path below the sources' common folder
    own: str | None = None  # the format's id
    label: str | None = None  # the value in a label image
    given: str | None = None  # the id of a `Shape` that the user made


def settle(origins: Sequence[Origin]) -> list[str | None]:
    """Ids that do not repeat. One that the user gave is never changed."""
    ids = list(map(_plain, origins))
    if len(set(ids)) == len(ids):
        return ids
    last_file = {id: origin.file for id, origin in zip(ids, origins, strict=True)}
    shared = {id for id, origin in zip(ids, origins, strict=True) if origin.file != last_file[id]}
    for i, origin in enumerate(origins):
        if origin.file and origin.own and ids[i] in shared:
            ids[i] = f"{origin.file}:{ids[i]}"

    uses = Counter(ids)
    serial: Counter[str] = Counter()
    for i, (id, origin) in enumerate(zip(ids, origins, strict=True)):
        if origin.given is None and id is not None:
            while uses[id] > 1 and ids[i] in uses:
                serial[id] += 1
                ids[i] = f"{id}#{serial[id]}"
    return ids


def named(shape: Shape, id: str | None) -> Shape:
    """The shape under its settled id. Only one that `read` made gets another, so none is copied."""
    object.__setattr__(shape, "id", id)
    return shape


def number(shapes: Shapes) -> None:
    """Give "0", "1", ... to the shapes that have no id, leaving out numbers already in use."""
    ids = [shape.id for shape in shapes]
    if None in ids:
        taken = set(ids)
        free = (id for id in map(str, itertools.count()) if id not in taken)
        copies = {}
        for i, shape in enumerate(shapes):
            if shape.id is None:
                shapes[i] = copies[shape] = shape.renamed(next(free))
        shapes.guessed_open = [copies.get(shape, shape) for shape in shapes.guessed_open]


def _plain(origin: Origin) -> str | None:
    file, own, label, given = origin
    if given is not None:
        return given
    name = own or file
    return f"{name}#{label}" if name and label else name or label
