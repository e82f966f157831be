"""A segment in files. `docs/index.md` describes them."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._executor import Work
from .._shape import Shape
from . import _labels
from ._arrays import StoredArray, damaged
from ._derived import KINDS, Table
from ._manifest import SERIAL_BITS, SegmentEntry
from ._segment import FETCHED, OPEN, Y_FLAGS, Numbers, Rows, Segment, flags_of, keys_of

# The rows of a table, which has a column for each shape. The last two are in the order of the keys.
POINTS_END, LABEL_END, POINTS_CRC, LABEL_CRC, FLAGS, SERIAL, KEY, KEY_ROW = range(8)
ENDS = slice(POINTS_END, LABEL_END + 1)

# Bytes that a merge copies at a time.
COPIED = 1 << 25

# Rows this far apart, on average, are read from the disk alone, and nearer ones in one sweep.
SCATTERED = 16

_Y_DOWN = {flag: y_down for y_down, flag in Y_FLAGS.items()}


class Packed(NamedTuple):
    """Shapes as they are stored. `table` has lengths for ends, and each shape's own key."""

    points: NDArray[np.float64]
    labels: NDArray[np.uint8]
    table: Numbers

    @classmethod
    def of(cls, shapes: Sequence[Shape], serials: Numbers) -> Packed:
        labels = [_labels.encode(shape) for shape in shapes]
        outlines = [np.ascontiguousarray(shape.points, "<f8") for shape in shapes]
        table = np.empty((KEY_ROW, len(shapes)), np.uint64)
        table[POINTS_END], table[LABEL_END] = list(map(len, outlines)), list(map(len, labels))
        table[POINTS_CRC] = [zlib.crc32(points.data) for points in outlines]
        table[LABEL_CRC] = list(map(zlib.crc32, labels))
        table[FLAGS], table[SERIAL] = flags_of(shapes), serials
        table[KEY] = keys_of(shape.id for shape in shapes)
        return cls(np.concatenate(outlines), np.frombuffer(b"".join(labels), np.uint8), table)


class StoredSegment(Segment):
    """Nothing is used before its checksum has been held against it."""

    def __init__(self, folder: Path, entry: SegmentEntry) -> None:
        super().__init__()
        self.entry = entry
        self._points = StoredArray(folder, entry["points"])
        self._labels = StoredArray(folder, entry["labels"])
        self._table = StoredArray(folder, entry["table"])
        self._derived = {kind: StoredArray(folder, e) for kind, e in entry["derived"].items()}
        self._files = self._points, self._labels, self._table, *self._derived.values()
        for file, end in (self._points, POINTS_END), (self._labels, LABEL_END):
            if len(file.unchecked) != self._table.unchecked[end, -1]:
                self._table.whole()
                raise damaged(file.path, "it belongs to another segment")

    def __len__(self) -> int:
        return self.entry["table"]["shape"][1]

    @property
    def serials(self) -> Numbers:
        return self._column(SERIAL)

    @property
    def serial_span(self) -> tuple[int, int]:
        """The first serial number and the last, unchecked: it must not take longer as they grow."""
        serials = self._table.unchecked[SERIAL]
        return int(serials[0]), int(serials[-1])

    def tags(self, rows: Rows) -> Numbers:
        # Two copies of a folder that have grown apart give one serial number to different shapes.
        content = self._column(POINTS_CRC)[rows] ^ self.flags[rows]
        spare = 64 - SERIAL_BITS
        tags: Numbers = self.serials[rows] << np.uint64(spare) | content & np.uint64(2**spare - 1)
        return tags

    @property
    def flags(self) -> Numbers:
        return self._column(FLAGS)

    @property
    def keys(self) -> tuple[Numbers, Rows]:
        return self._column(KEY), self._column(KEY_ROW).view(np.int64)

    def shapes(self, rows: Rows) -> list[Shape]:
        outlines = self._pieces(self._points, rows, POINTS_END, POINTS_CRC)
        each = zip(outlines, self.flags[rows].tolist(), self._read_labels(rows), strict=True)
        # A copy, so that a shape which outlives its index does not keep deleted files on disk.
        return [
            Shape._checked(points.copy(), not flags & OPEN, id, meta, _Y_DOWN[flags & ~OPEN])
            for points, flags, (id, meta) in each
        ]

    def outlines(self, rows: Rows) -> list[Shape]:
        flags = self.flags[rows]
        if (flags & OPEN).any():  # a method that refuses an open curve has to name it
            return self.shapes(rows)
        outlines = self._pieces(self._points, rows, POINTS_END, POINTS_CRC)
        return [
            Shape._checked(points, True, None, None, _Y_DOWN[flag])
            for points, flag in zip(outlines, flags.tolist(), strict=True)
        ]

    def ids(self, rows: Rows) -> list[str]:
        return [id for id, _ in self._read_labels(rows)]

    def metas(self) -> Iterator[Mapping[str, Any]]:
        lines, start = self._labels.whole(), 0
        ends = self._column(LABEL_END)
        for end in [*ends[FETCHED::FETCHED].tolist(), len(lines)]:
            yield from (meta for _, meta in _labels.decode(lines[start:end].tobytes()))
            start = end

    def find(self, ids: Sequence[str]) -> list[tuple[int, int]]:
        (known, rows), keys = self.keys, keys_of(ids)
        spans = map(range, known.searchsorted(keys), known.searchsorted(keys, "right"))
        alike = [(place, int(rows[at])) for place, span in enumerate(spans) for at in span]
        if not alike:
            return []
        names = self.ids(np.array([row for _, row in alike]))
        return [pair for pair, name in zip(alike, names, strict=True) if name == ids[pair[0]]]

    def stores(self, kind: str) -> bool:
        """Whether the files hold the table that this release would work out."""
        stored = self.entry["derived"].get(kind)
        return stored is not None and stored["version"] == KINDS[kind].version

    def has(self, kind: str) -> bool:
        return self.stores(kind) or super().has(kind)

    def derived(
        self, kind: str, work: Work, advance: Callable[[int], object] = lambda shapes: None
    ) -> Table:
        if self.stores(kind):
            return self._derived[kind].whole()
        return super().derived(kind, work, advance)

    def verify(self) -> None:
        for file in self._files:
            file.whole(release=True)

    def release(self) -> None:
        for file in self._files:
            file.release()

    def packed(self, rows: Rows) -> Iterator[Packed]:
        """Rising rows as they are stored, with the checksums that they were first given."""
        self.verify()
        table = self._table.whole()[:KEY_ROW].copy()
        table[KEY, self.keys[1]] = self.keys[0]
        ends = np.zeros((2, len(self) + 1), np.int64)
        ends[:, 1:] = table[ENDS]
        table[ENDS] = lengths = np.diff(ends)
        step = (16 * ends[0] + ends[1])[rows] // COPIED
        for block in np.split(rows, np.flatnonzero(np.diff(step)) + 1):
            span = slice(block[0], block[-1] + 1)
            kept = np.zeros(span.stop - span.start, bool)
            kept[block - span.start] = True
            points, labels = (
                file.unchecked[end[span.start] : end[span.stop]][
                    slice(None) if kept.all() else np.repeat(kept, length[span])
                ]
                for file, end, length in zip(self._files[:2], ends, lengths, strict=True)
            )
            yield Packed(points, labels, table[:, block])
            self.release()

    def _column(self, which: int) -> Numbers:
        column: Numbers = self._table.whole()[which]
        return column

    def _read_labels(self, rows: Rows) -> list[tuple[str, dict[str, Any]]]:
        lines = self._pieces(self._labels, rows, LABEL_END, LABEL_CRC)
        return _labels.decode(b"".join(line.data for line in lines))

    def _pieces(self, file: StoredArray, rows: Rows, end: int, crc: int) -> list[NDArray[Any]]:
        """Each row's stretch of a file, checked."""
        ends = self._column(end)
        starts = np.where(rows > 0, ends[rows - 1], 0)
        spans = list(zip(starts.tolist(), ends[rows].tolist(), strict=True))
        if len(rows) > 1 and np.ptp(rows) > SCATTERED * len(rows):
            file.expect(spans)
        pieces = [file.unchecked[start:stop] for start, stop in spans]
        if [zlib.crc32(piece.data) for piece in pieces] != self._column(crc)[rows].tolist():
            raise damaged(file.path, "a shape's checksum is wrong")
        return pieces
