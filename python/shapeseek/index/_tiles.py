"""Scoring many pairs tile by tile, here or on an executor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._comparison import Comparison, empty_matrix
from .._core import Described
from .._executor import Work
from .._progress import reporter
from .._shape import Shape
from ._descriptions import capacity
from ._remote import Reference, Unreachable
from ._segment import Rows
from ._view import View

Scores: TypeAlias = NDArray[np.float32]

# The side of a tile is this share of the side of the matrix, within the bounds. Larger tiles
# describe each shape fewer times; smaller ones keep more workers busy, and lose less in a crash.
TILES_A_SIDE = 8
SHORTEST_SIDE, LONGEST_SIDE = 32, 1024


@dataclass(frozen=True)
class Portion:
    """Rising rows of a view."""

    view: View
    rows: Rows
    evict: bool = True

    @classmethod
    def of(cls, view: View) -> Portion:
        return cls(view, view.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, span: slice) -> Portion:
        return Portion(self.view, self.rows[span], evict=False)

    def shapes(self) -> Iterator[Shape]:
        return self.view.outlines(self.rows)

    def described(self, comparison: Comparison) -> Described:
        return self.view.described(comparison, self.rows, evict=self.evict)

    def sent(self, by_address: bool) -> _Addressed | Loose:
        """What a worker is given: where the shapes are, or else the shapes."""
        if by_address and self.view.address:
            return _Addressed(Reference(self.view.address, self.view), self.rows)
        return Loose(list(self.shapes())).sent(False)


@dataclass
class Loose:
    """Shapes that are in no index."""

    items: Sequence[Shape]
    _described: Described | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, span: slice) -> Loose:
        start, stop, _ = span.indices(len(self))
        if stop - start == len(self):
            return self
        known = self._described
        return Loose(self.items[span], None if known is None else known.run(start, stop))

    def shapes(self) -> Iterator[Shape]:
        return iter(self.items)

    def described(self, comparison: Comparison) -> Described:
        if self._described is None:
            self._described = comparison.describe(self.items)
        return self._described

    def sent(self, by_address: bool) -> Loose:
        return Loose([shape.renamed(shape.id, {}) for shape in self.items])


class _Addressed(NamedTuple):
    reference: Reference
    rows: Rows

    def described(self, comparison: Comparison) -> Described:
        return self.reference.view().described(comparison, self.rows)


_Side: TypeAlias = Portion | Loose | _Addressed


def _score(comparison: Comparison, rows: _Side, columns: _Side | None, screen: int) -> Scores:
    targets = None if columns is None else columns.described(comparison)
    return comparison.matrix(rows.described(comparison), targets, screen=screen)


@dataclass(frozen=True)
class Tiling:
    """The scores of `rows` against `columns`. With `screen`, those of a cheaper pass."""

    comparison: Comparison
    rows: Portion | Loose
    columns: Portion | Loose
    work: Work
    screen: int = 0

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def matrix(self) -> Scores:
        """All of the scores, in memory."""
        if self.work.executor is None and max(self.shape) <= capacity(self.comparison.method):
            how, work = self.comparison, self.work
            comparison = Comparison(how.method, how.freedom, work.threads, work.progress)
            columns = None if self.columns is self.rows else self.columns
            return _score(comparison, self.rows, columns, self.screen)
        matrix = empty_matrix(*self.shape)
        for pieces in self.tiles():
            for rows, columns_of_piece, scores in pieces:
                matrix[rows, columns_of_piece] = scores
        return matrix

    def tiles(self, skip: int = 0) -> Iterator[list[tuple[slice, slice, Scores]]]:
        """For each tile after the first `skip`, where its scores go: in two places if symmetric."""
        total = sum(1 for _ in self._spans())
        with reporter(self.work.progress, "comparing") as report:
            tiles = zip(islice(self._spans(), skip, None), self._scored(skip), strict=True)
            for done, ((rows, columns), scores) in enumerate(tiles, skip + 1):
                reflected = [(columns, rows, scores.T)] if self._halved and rows != columns else []
                yield [(rows, columns, scores), *reflected]
                report(done, total)

    @property
    def _halved(self) -> bool:
        return self.columns is self.rows and self.comparison.method._engine.is_symmetric()

    def _spans(self) -> Iterator[tuple[slice, slice]]:
        """The tiles. They depend on the job alone, so that another run can take it up."""
        height, width = self.shape
        side = min(max(max(self.shape) // TILES_A_SIDE, SHORTEST_SIDE), LONGEST_SIDE)
        for top in range(0, height, side):
            for left in range(top if self._halved else 0, width, side):
                yield slice(top, top + side), slice(left, left + side)

    def _scored(self, skip: int) -> Iterator[Scores]:
        try:
            for scores in self.work.each(_score, self._tasks(skip, by_address=True)):
                yield scores
                skip += 1
        except Unreachable:
            yield from self.work.each(_score, self._tasks(skip, by_address=False))

    def _tasks(self, skip: int, *, by_address: bool) -> Iterator[tuple[object, ...]]:
        comparison = replace(self.comparison, threads=self.work.task_threads, progress=None)
        band: tuple[slice, _Side] | None = None

        def side(whole: Portion | Loose, span: slice) -> _Side:
            return whole[span].sent(by_address) if self.work.executor else whole[span]

        for rows, columns in islice(self._spans(), skip, None):
            if band is None or band[0] != rows:
                band = rows, side(self.rows, rows)
            diagonal = self._halved and rows == columns
            others = None if diagonal else side(self.columns, columns)
            yield comparison, band[1], others, self.screen
