"""Writing the files of a new segment, from shapes or from other segments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import numpy as np

from .._comparison import blocks
from .._executor import Work
from .._progress import reporter
from .._shape import Shape
from ._arrays import ArrayWriter, Entry
from ._derived import KINDS, POINTS_A_TASK, derive_each
from ._manifest import DerivedEntry, SegmentEntry
from ._segment import Numbers, in_steps
from ._stored import ENDS, KEY, KEY_ROW, Packed, StoredSegment
from ._view import Part, View

# Rows of a derived table that a merge copies at a time.
ROWS_COPIED = 1 << 15


def write(folder: Path, shapes: Iterable[Shape], first_serial: int, work: Work) -> StoredSegment:
    with ExitStack() as stack:
        files = _Files(folder, stack)

        def written() -> Iterator[list[Shape]]:
            serial = first_serial
            for block in blocks(shapes, POINTS_A_TASK):
                files.append(Packed.of(block, serial + np.arange(len(block), dtype=np.uint64)))
                serial += len(block)
                yield block

        for tables in derive_each(list(files.derived), written(), work):
            for file, table in zip(files.derived.values(), tables, strict=True):
                file.append(table)
        return files.finish()


def merge(folder: Path, parts: Sequence[Part], work: Work) -> StoredSegment:
    view, done = View(tuple(parts)), 0
    with ExitStack() as stack:
        files = _Files(folder, stack)
        with reporter(work.progress, "copying") as report:
            for packed in chain.from_iterable(map(_packed, parts)):
                files.append(packed)
                report(done := done + packed.table.shape[1], len(view))
        for kind, file in files.derived.items():
            view.derive(kind, work)
            for part in parts:
                table = part.segment.derived(kind, work)
                for rows in in_steps(part.rows, ROWS_COPIED):
                    file.append(table[rows])
                    if isinstance(part.segment, StoredSegment):
                        part.segment.release()
        return files.finish()


def versioned(kind: str, entry: Entry) -> DerivedEntry:
    return DerivedEntry(**entry, version=KINDS[kind].version)


def _packed(part: Part) -> Iterator[Packed]:
    segment = part.segment
    if isinstance(segment, StoredSegment):
        return segment.packed(part.rows)
    return (Packed.of(segment.shapes(rows), segment.serials[rows]) for rows in in_steps(part.rows))


class _Files:
    """Shapes and derived rows are appended in step or in turn."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        def begun(kind: str) -> ArrayWriter:
            return stack.enter_context(ArrayWriter(folder, kind))

        self._folder, self._points, self._labels = folder, begun("points"), begun("labels")
        self._table, self.derived = begun("table"), {kind: begun(kind) for kind in KINDS}
        self._columns: list[Numbers] = []

    def append(self, packed: Packed) -> None:
        self._points.append(packed.points)
        self._labels.append(packed.labels)
        self._columns.append(packed.table)

    def finish(self) -> StoredSegment:
        table = np.empty((KEY_ROW + 1, sum(part.shape[1] for part in self._columns)), np.uint64)
        np.concatenate(self._columns, axis=1, out=table[:KEY_ROW])
        table[ENDS] = table[ENDS].cumsum(axis=1)
        table[KEY_ROW] = np.argsort(table[KEY], kind="stable")
        table[KEY].sort()
        self._table.append(table)
        entry = SegmentEntry(
            points=self._points.finish(),
            labels=self._labels.finish(),
            table=self._table.finish(),
            derived={kind: versioned(kind, file.finish()) for kind, file in self.derived.items()},
        )
        return StoredSegment(self._folder, entry)
