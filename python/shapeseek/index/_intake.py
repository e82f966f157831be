"""The shapes of one `add`: a block at a time if they come from a stream or files, and given ids."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from .._errors import ShapeError
from .._executor import Work
from .._progress import reporter
from .._shape import Shape
from ..io import Source, read
from ..io._collect import spooled
from ..io._memory import is_collection, is_stream
from ._view import View

# Items taken from a stream at a time. They may be whole images.
STREAMED = 128

# Ids looked up at a time.
LOOKED_UP = 1024


class Intake:
    """Shapes on their way into an index.

    With `spool`, those of files wait in a temporary file and not in memory.

    Attributes
    ----------
    ids
        The ids of those admitted so far.
    """

    def __init__(self, source: Source, work: Work, *, spool: bool) -> None:
        self.ids: list[str] = []
        self.next_number = 0
        self._progress = work.progress
        self._shapes: Iterable[Shape]
        self._total: int | None = None
        self._named: set[str | None] = set()
        if is_stream(source):
            first = list(islice(source, STREAMED))
            # Files are named from the folder that all of them share, so they are read together.
            if is_collection(first) and not _has_paths(first):
                self._shapes = self._streamed(chain(first, source))
                return
            source = [*first, *source]
        if spool and _has_paths(source if isinstance(source, list | tuple) else [source]):
            ids, self._shapes = spooled(source, threads=work.threads, progress=work.progress)
        else:
            shapes = read(source, numbered=False, threads=work.threads, progress=work.progress)
            ids, self._shapes = [shape.id for shape in shapes], shapes
        self._total = len(ids)
        self._named.update(ids)

    def admitted(self, view: View) -> Iterator[Shape]:
        """The shapes, each with an id that no other has."""
        self.next_number = view.next_number
        shapes, seen = iter(self._shapes), set()
        with reporter(self._progress, "adding") as report:
            while block := list(islice(shapes, LOOKED_UP)):
                block = self._numbered(block, view)
                ids = [shape.id or "" for shape in block]
                for id, row in zip(ids, view.find(ids).tolist(), strict=True):
                    if row >= 0 or id in seen:
                        raise ShapeError(f"{id}: two shapes in an index cannot have the same id")
                    seen.add(id)
                self.ids += ids
                yield from block
                report(len(self.ids), self._total or len(self.ids))

    def _numbered(self, block: list[Shape], view: View) -> list[Shape]:
        nameless = [place for place, shape in enumerate(block) if shape.id is None]
        while nameless:
            numbers = [str(self.next_number + step) for step in range(len(nameless))]
            self.next_number += len(numbers)
            unused = (numbers[at] for at in np.flatnonzero(view.find(numbers) < 0))
            free = [number for number in unused if number not in self._named]
            for place, number in zip(nameless, free, strict=False):
                block[place] = block[place].renamed(number)
            del nameless[: len(free)]
        return block

    def _streamed(self, items: Iterator[Source]) -> Iterator[Shape]:
        taken = 0
        while block := list(islice(items, STREAMED)):
            try:
                shapes = read(block, numbered=False)
            except ShapeError as error:
                raise ShapeError(f"after {taken:,} items, {error}") if taken else error from None
            self._named.update(shape.id for shape in shapes)
            taken += len(block)
            yield from shapes


def _has_paths(items: Iterable[object]) -> bool:
    return any(issubclass(kind, str | os.PathLike) for kind in set(map(type, items)))
