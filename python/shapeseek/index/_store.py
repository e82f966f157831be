"""Changing an index: the same steps in memory and on disk."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from .._errors import ShapeError
from .._executor import Work
from .._shape import Shape
from ._derived import KINDS
from ._intake import Intake
from ._segment import MemorySegment, Segment
from ._view import Part, View

# Each segment is at least this many times the size of the next, or they are merged. Higher leaves
# fewer segments to search, and copies each shape more often.
RATIO = 4

# No merge that an add sets off makes a segment of more shapes, which bounds the time of an add.
LARGEST = 2_000_000

# A segment is written again once this share of it has been removed.
REMOVED_SHARE = 0.25


class Store(ABC):
    """Where the segments of an index are kept. Each change takes a view and returns the next."""

    @abstractmethod
    def writing(self, view: View) -> AbstractContextManager[View]:
        """A turn at writing, which starts from the latest view."""

    @abstractmethod
    def write(self, shapes: Iterable[Shape], first_serial: int, work: Work) -> Segment:
        """A segment of one shape or more."""

    @abstractmethod
    def merge(self, parts: Sequence[Part], work: Work) -> Segment:
        """A segment of the shapes that the parts still hold."""

    def commit(self, view: View) -> View:
        return view

    def refreshed(self, view: View) -> View:
        """The latest view, which other processes may have changed."""
        return view

    def keep_derived(self, view: View) -> None:  # noqa: B027
        """Spare later readers working out the tables that `view` has had to."""

    def added(self, view: View, intake: Intake, work: Work) -> View:
        with self.writing(view) as view:
            return self.commit(self.extended(view, intake, work))

    def extended(self, view: View, intake: Intake, work: Work) -> View:
        """`view` with new shapes, not yet committed."""
        shapes = intake.admitted(view)
        if (first := next(shapes, None)) is None:
            return view
        segment = self.write(chain([first], shapes), view.next_serial, work)
        return replace(
            view,
            parts=tuple(self._tidied([*view.parts, Part(segment)], work)),
            next_number=intake.next_number,
            next_serial=view.next_serial + len(segment),
        )

    def removed(self, view: View, ids: Sequence[str], work: Work) -> View:
        with self.writing(view) as view:
            ids = list(dict.fromkeys(ids))
            rows = view.find(ids)
            for place in np.flatnonzero(rows < 0).tolist():
                raise ShapeError(f"{ids[place]}: the index has no shape with this id")
            parts = []
            for start, part in view.placed():
                gone = rows[(rows >= start) & (rows < start + len(part.segment))] - start
                changed = Part(part.segment, np.sort(np.append(part.removed, gone)))
                parts.append(changed if len(gone) else part)
            return self.commit(replace(view, parts=tuple(self._tidied(parts, work))))

    def compacted(self, view: View, work: Work) -> View:
        with self.writing(view) as view:
            parts = (Part(self.merge(view.parts, work)),) if view.parts else ()
            return self.commit(replace(view, parts=parts))

    def _tidied(self, parts: Iterable[Part], work: Work) -> Iterator[Part]:
        for run in _runs(filter(len, parts)):
            if len(run) > 1 or len(run[0].removed) > REMOVED_SHARE * len(run[0].segment):
                with suppress(OSError):  # a change that fits on the disk must not fail for this
                    run = [Part(self.merge(run, work))]
            yield from run


def _runs(parts: Iterable[Part]) -> list[list[Part]]:
    """Neighbours that should be one segment. Merging only neighbours keeps the shapes' order."""
    runs: list[list[Part]] = []
    for part in parts:
        runs.append([part])
        while len(runs) > 1:
            older, newer = (sum(map(len, run)) for run in runs[-2:])
            if older >= RATIO * newer or older + newer > LARGEST:
                break
            runs[-2:] = [runs[-2] + runs[-1]]
    return runs


class Memory(Store):
    """Derived tables are left until a search needs them, which that of a small index never does."""

    def writing(self, view: View) -> AbstractContextManager[View]:
        return nullcontext(view)

    def write(self, shapes: Iterable[Shape], first_serial: int, work: Work) -> Segment:
        listed = list(shapes)
        segment = MemorySegment(listed, first_serial + np.arange(len(listed), dtype=np.uint64))
        if work.executor is not None:  # a later search may not have it
            for kind in KINDS:
                segment.derived(kind, work)
        return segment

    def merge(self, parts: Sequence[Part], work: Work) -> Segment:
        pieces = [(part.segment, part.rows) for part in parts]
        shapes = [shape for segment, rows in pieces for shape in segment.shapes(rows)]
        serials = np.concatenate([segment.serials[rows] for segment, rows in pieces])
        derived = {
            kind: np.concatenate([segment.derived(kind, work)[rows] for segment, rows in pieces])
            for kind in KINDS
            if any(segment.has(kind) for segment, _ in pieces)
        }
        return MemorySegment(shapes, serials, derived)
