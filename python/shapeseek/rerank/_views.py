"""What every re-ranker does first and last: read the caller's matrices, and answer in kind."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._arguments import whole_number
from .._errors import ShapeError
from .._similarity import Matrix, MatrixLike, blocks, checked
from ._constants import DEPTH, MOST_NEIGHBOURS, PLAIN_SHARE
from ._graph import UNLISTED, Ranking, natural_neighbours
from ._sparse import Block, Sparse, longest_row, refilled, row_numbers, stacked, strongest


class View:
    """One similarity matrix."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        values = matrix if isinstance(matrix, np.ndarray) else matrix.data
        self.floor, self.ceiling = float(values.min(initial=0)), float(values.max(initial=1))

    def others(self, rows: slice) -> Block:
        """Some rows, scaled into 0 to 1 if they were outside it, with 0 on the diagonal."""
        block = self.matrix[rows]
        given = block if isinstance(block, np.ndarray) else block.data
        values = given.astype(np.result_type(given, np.float32))
        if (self.floor, self.ceiling) != (0, 1):
            values = (values.astype(np.float64) - self.floor) / (self.ceiling - self.floor)
        if isinstance(block, np.ndarray):
            np.fill_diagonal(values[:, rows], 0)
            return values
        return refilled(block, values * (block.indices != row_numbers(block) + rows.start))

    def best(self, keep: int) -> Sparse:
        """Each shape's `keep` best others."""
        parts = blocks(self.matrix.shape[0], longest_row(self.matrix))
        return stacked(strongest(self.others(rows), keep) for rows in parts)


class Views:
    """Checked matrices over one collection, with their neighbours ranked.

    Attributes
    ----------
    count
        The number of shapes.
    rows
        The rows that the caller wants.
    size
        The number of neighbours, plus one for the shape itself.
    rankings
        For each matrix, `DEPTH` times `size` others for each shape.
    """

    def __init__(
        self, named: Mapping[str, MatrixLike], neighbours: int | None, row: int | None
    ) -> None:
        self._views = [View(checked(matrix, name)) for name, matrix in named.items()]
        counts = [view.matrix.shape[0] for view in self._views]
        self.count = counts[0]
        if len(set(counts)) > 1:
            raise ShapeError(f"the views must be of the same shapes, but they have {counts} rows")
        if neighbours is not None:
            # Two ranks, each up to `DEPTH` sizes, are added in 32 bits.
            neighbours = whole_number("neighbours", neighbours, 1, UNLISTED // (2 * DEPTH))
        if row is not None:
            whole_number("row", row, -self.count, self.count - 1)
        self._one_row = row is not None
        first = 0 if row is None else row % self.count
        self.rows = slice(first, self.count if row is None else first + 1)

        lists = [view.best(DEPTH * ((neighbours or MOST_NEIGHBOURS) + 1)) for view in self._views]
        if neighbours is None:
            neighbours = natural_neighbours(
                [Ranking.of(strongest(best, 2 * MOST_NEIGHBOURS)) for best in lists]
            )
        self.size = int(neighbours) + 1
        self.rankings = [Ranking.of(strongest(best, DEPTH * self.size)) for best in lists]

    def answer(self, scores: Sparse) -> Matrix:
        """`scores` for the rows wanted, with ties broken by the mean plain score."""
        matrices = [view.matrix for view in self._views]
        dtype = np.result_type(np.float32, *(matrix.dtype for matrix in matrices))
        own = scores.indices == row_numbers(scores) + self.rows.start
        scores = refilled(
            scores, (1 - PLAIN_SHARE) * np.minimum(scores.data, 1, dtype=float) * ~own
        )
        scores = scores + sparse.eye_array(*scores.shape, k=self.rows.start, format="csr")

        def plain(rows: slice) -> Any:
            others = (view.others(rows) for view in self._views)
            return reduce(add, others) * (PLAIN_SHARE / len(matrices))

        if not any(isinstance(matrix, np.ndarray) for matrix in matrices):
            result: Sparse = (scores + plain(self.rows)).astype(dtype)
            return result.toarray()[0] if self._one_row else result
        dense: NDArray[Any] = np.empty(scores.shape, dtype)
        for rows in blocks(*scores.shape):
            dense[rows] = plain(slice(self.rows.start + rows.start, self.rows.start + rows.stop))
        dense[row_numbers(scores), scores.indices] += scores.data
        return dense[0] if self._one_row else dense
