"""A segment: a run of shapes that never changes, in memory or in files."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._background import sample_key
from .._cached import cached_property
from .._comparison import blocks
from .._executor import Work
from .._shape import Shape
from ._derived import POINTS_A_TASK, Table, derive_each
from ._locks import Turns

Rows: TypeAlias = NDArray[np.intp]
Numbers: TypeAlias = NDArray[np.uint64]

# The bits of a shape's flags. With neither of the last two, `y_down` is None.
OPEN, Y_UP, Y_DOWN = 1, 2, 4
Y_FLAGS = {None: 0, False: Y_UP, True: Y_DOWN}

# Shapes fetched at a time by a pass over many.
FETCHED = 1024


class Column(NamedTuple):
    """One key of the metadata: its distinct values, and which each row has, or -1 for none."""

    values: list[Any]
    codes: Rows

    @classmethod
    def of(cls, key: str, metas: Iterable[Mapping[str, Any]]) -> Column:
        seen: dict[Any, tuple[int, Any]] = {}
        codes = [
            seen.setdefault(hashable(meta[key]), (len(seen), meta[key]))[0] if key in meta else -1
            for meta in metas
        ]
        return cls([value for _, value in seen.values()], np.array(codes, np.intp))


def hashable(value: Any) -> Any:
    """`value`, or a stand-in if it is a list, a dict or an array."""
    try:
        hash(value)
    except TypeError:
        return type(value), repr(value.tolist() if isinstance(value, np.ndarray) else value)
    return value


def in_steps(rows: Rows, step: int = FETCHED) -> Iterator[Rows]:
    return (rows[first : first + step] for first in range(0, len(rows), step))


def keys_of(ids: Iterable[str | None]) -> Numbers:
    return np.array([sample_key(id or "") for id in ids], np.uint64)


def flags_of(shapes: Iterable[Shape]) -> Numbers:
    return np.array([Y_FLAGS[s.y_down] | (0 if s.closed else OPEN) for s in shapes], np.uint64)


class Segment(ABC):
    """What a search needs of a run of shapes, wherever they are kept."""

    def __init__(self) -> None:
        self._columns: dict[str, Column] = {}
        self._computed: dict[str, Table] = {}
        self._deriving = Turns()

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    @abstractmethod
    def serials(self) -> Numbers:
        """A rising number for each shape, which follows it through merges and is never reused."""

    def tags(self, rows: Rows) -> Numbers:
        """What the shapes' descriptions are cached under. Tags rise with the rows."""
        return self.serials[rows]

    @property
    @abstractmethod
    def flags(self) -> Numbers: ...

    @property
    @abstractmethod
    def keys(self) -> tuple[Numbers, Rows]:
        """The hashes of the ids in rising order, and the row of each."""

    @abstractmethod
    def shapes(self, rows: Rows) -> list[Shape]: ...

    def outlines(self, rows: Rows) -> list[Shape]:
        """The shapes, for the core alone: they may lack their ids and metadata."""
        return self.shapes(rows)

    @abstractmethod
    def ids(self, rows: Rows) -> list[str]: ...

    @abstractmethod
    def metas(self) -> Iterator[Mapping[str, Any]]: ...

    @abstractmethod
    def find(self, ids: Sequence[str]) -> list[tuple[int, int]]:
        """The place in `ids`, and the row, of each id that is here."""

    def has(self, kind: str) -> bool:
        """Whether `derived` has nothing to work out."""
        return kind in self._computed

    def derived(
        self, kind: str, work: Work, advance: Callable[[int], object] = lambda shapes: None
    ) -> Table:
        """A table with a row for each shape, worked out on first use."""

        def work_out() -> Table:
            if kind not in self._computed:  # another thread may just have done it
                shapes = (s for rows in in_steps(np.arange(len(self))) for s in self.outlines(rows))
                parts = []
                for (part,) in derive_each([kind], blocks(shapes, POINTS_A_TASK), work):
                    parts.append(part)
                    advance(len(part))
                self._computed[kind] = np.concatenate(parts)
            return self._computed[kind]

        return self._computed[kind] if kind in self._computed else self._deriving.take(work_out)

    @cached_property
    def open_rows(self) -> Rows:
        return np.flatnonzero(self.flags.astype(np.uint8) & OPEN != 0)

    def column(self, key: str) -> Column:
        if key not in self._columns:
            self._columns[key] = Column.of(key, self.metas())
        return self._columns[key]


class MemorySegment(Segment):
    def __init__(
        self, shapes: list[Shape], serials: Numbers, derived: Mapping[str, Table] | None = None
    ) -> None:
        super().__init__()
        self._shapes, self._serials, self._computed = shapes, serials, dict(derived or {})

    def __len__(self) -> int:
        return len(self._shapes)

    @property
    def serials(self) -> Numbers:
        return self._serials

    @cached_property
    def flags(self) -> Numbers:
        return flags_of(self._shapes)

    @cached_property
    def keys(self) -> tuple[Numbers, Rows]:
        keys = keys_of(shape.id for shape in self._shapes)
        rows = np.argsort(keys, kind="stable")
        return keys[rows], rows

    def shapes(self, rows: Rows) -> list[Shape]:
        return [self._shapes[row] for row in rows.tolist()]

    def ids(self, rows: Rows) -> list[str]:
        return [shape.id or "" for shape in self.shapes(rows)]

    def metas(self) -> Iterator[Mapping[str, Any]]:
        return (shape.meta for shape in self._shapes)

    def find(self, ids: Sequence[str]) -> list[tuple[int, int]]:
        rows = self._rows_by_id
        return [(place, rows[id]) for place, id in enumerate(ids) if id in rows]

    @cached_property
    def _rows_by_id(self) -> dict[str | None, int]:
        return {shape.id: row for row, shape in enumerate(self._shapes)}
