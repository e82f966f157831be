"""A view: the shapes of an index at one moment. A change makes a new one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._background import SAMPLE
from .._cached import cached_property
from .._comparison import Comparison
from .._core import Described
from .._executor import Work
from .._progress import reporter
from .._shape import Shape
from ._arrays import Entry
from ._descriptions import Descriptions
from ._manifest import Manifest
from ._segment import MemorySegment, Rows, Segment, in_steps

Item = TypeVar("Item")

NO_ROWS: Rows = np.empty(0, np.intp)


class Address(NamedTuple):
    """Where a view is on disk."""

    folder: Path
    manifest: Manifest


@dataclass(frozen=True, eq=False)
class Part:
    """A segment, the rising rows that were removed from it, and the file that lists them."""

    segment: Segment
    removed: Rows = field(default_factory=NO_ROWS.copy)
    entry: Entry | None = None

    def __len__(self) -> int:
        return len(self.segment) - len(self.removed)

    @property
    def rows(self) -> Rows:
        rows = np.arange(len(self.segment))
        return np.delete(rows, self.removed) if len(self.removed) else rows

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return np.equal(self.removed.searchsorted(rows), self.removed.searchsorted(rows, "right"))


@dataclass(frozen=True, eq=False)
class View:
    """Segments in the order in which their shapes were added.

    A *row* counts through all of them, removed shapes included.
    """

    parts: tuple[Part, ...] = ()
    next_number: int = 0
    next_serial: int = 0
    address: Address | None = None
    descriptions: Descriptions = field(default_factory=Descriptions)

    @classmethod
    def of(cls, shapes: list[Shape], next_number: int = 0) -> View:
        part = Part(MemorySegment(shapes, np.arange(len(shapes), dtype=np.uint64)))
        return cls((part,) if shapes else (), next_number, len(shapes))

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    @cached_property
    def starts(self) -> list[int]:
        """The first row of each part, and then the end."""
        return list(accumulate((len(part.segment) for part in self.parts), initial=0))

    def placed(self) -> Iterator[tuple[int, Part]]:
        """Each part, after its first row."""
        return zip(self.starts, self.parts, strict=False)

    @cached_property
    def rows(self) -> Rows:
        """The rows that hold a shape."""
        rows = np.arange(self.starts[-1])
        removed = joined(start + part.removed for start, part in self.placed())
        return np.delete(rows, removed) if len(removed) else rows

    @cached_property
    def open_rows(self) -> Rows:
        """The rows that hold an open curve."""
        rows = ((start, part, part.segment.open_rows) for start, part in self.placed())
        return joined(start + curves[part.holds(curves)] for start, part, curves in rows)

    @property
    def any_open(self) -> bool:
        return len(self.open_rows) > 0

    @cached_property
    def sample(self) -> Rows:
        """The rising rows of the background sample."""
        return self.sample_among(None)

    def sample_among(self, allowed: NDArray[np.bool_] | None) -> Rows:
        """The background sample of the rows that a mask allows: those with the lowest keys."""
        lowest, chosen = [np.empty(0, np.uint64)], [NO_ROWS]
        for start, part in self.placed():
            keys, rows = part.segment.keys
            if allowed is None:
                kept = np.flatnonzero(part.holds(rows[: SAMPLE + len(part.removed)]))[:SAMPLE]
            else:
                kept = np.flatnonzero(allowed[start:][rows])[:SAMPLE]
            lowest.append(keys[kept])
            chosen.append(start + rows[kept])
        return np.sort(joined(chosen)[np.argsort(np.concatenate(lowest))[:SAMPLE]])

    def find(self, ids: Sequence[str]) -> Rows:
        """The row of each id, or -1."""
        found = np.full(len(ids), -1)
        for start, part in self.placed():
            if pairs := part.segment.find(ids):
                places, rows = np.array(pairs).T
                held = part.holds(rows)
                found[places[held]] = start + rows[held]
        return found

    def shapes(self, rows: Rows) -> Iterator[Shape]:
        return self._each(rows, lambda segment, local: segment.shapes(local))

    def outlines(self, rows: Rows) -> Iterator[Shape]:
        return self._each(rows, lambda segment, local: segment.outlines(local))

    def ids(self, rows: Rows) -> Iterator[str]:
        return self._each(rows, lambda segment, local: segment.ids(local))

    def described(self, comparison: Comparison, rows: Rows, *, evict: bool = True) -> Described:
        """The descriptions of rising rows."""
        tags = [segment.tags(local) for segment, local in self._runs(rows)]
        return self.descriptions.get(
            comparison,
            np.concatenate([np.empty(0, np.uint64), *tags]),
            lambda missing: list(self.outlines(rows[missing])),
            evict=evict,
        )

    def derive(self, kind: str, work: Work) -> bool:
        """Work out a table for the segments that lack it, and tell whether any did."""
        lacking = [part.segment for part in self.parts if not part.segment.has(kind)]
        done, total = 0, sum(map(len, lacking))
        with reporter(work.progress if lacking else None, "indexing") as report:

            def advance(shapes: int) -> None:
                nonlocal done
                done += shapes
                report(done, total)

            for segment in lacking:
                segment.derived(kind, work, advance)
        return bool(lacking)

    def _each(self, rows: Rows, fetch: Callable[[Segment, Rows], list[Item]]) -> Iterator[Item]:
        for step in in_steps(rows):
            for segment, local in self._runs(step):
                yield from fetch(segment, local)

    def _runs(self, rows: Rows) -> Iterator[tuple[Segment, Rows]]:
        """`rows` in their order, cut where they pass from one segment to another."""
        if len(self.parts) == 1:
            yield self.parts[0].segment, rows
        elif len(rows):
            owners = np.array(self.starts[1:]).searchsorted(rows, "right")
            (last_of_runs,) = (owners[1:] != owners[:-1]).nonzero()
            for first, end in pairwise([0, *(last_of_runs + 1).tolist(), len(rows)]):
                owner = owners[first]
                yield self.parts[owner].segment, rows[first:end] - self.starts[owner]


def joined(arrays: Iterable[NDArray[Any]]) -> Rows:
    return np.concatenate([NO_ROWS, *arrays])
