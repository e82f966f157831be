"""Re-ranking what a search found, by the scores among the query and its best hits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from .._comparison import Comparison
from .._reranking import reranked
from .._shape import Shape
from ._plan import Found, Plan
from ._segment import Rows
from ._tiles import Scores
from ._view import joined

# Queries share one matrix of the scores among their hits if it has at most this many rows.
LARGEST_SHARED = 4096


class Reranker:
    """Serves the queries of one search, whose hits often overlap."""

    def __init__(self, plan: Plan, comparison: Comparison, name: str, all: Sequence[Found]) -> None:
        self._plan, self._comparison, self._name = plan, comparison, name
        rows = np.unique(joined(found.rows for found in all))
        apart = sum(len(found.rows) ** 2 for found in all)
        self._shared = rows if len(rows) ** 2 < min(apart, LARGEST_SHARED**2) else None
        self._among_shared = cache(partial(_among, plan, rows))

    def __call__(self, query: Shape, found: Found) -> tuple[Found, Scores]:
        """The hits in their new order, and their new scores."""
        matrix = partial(self._matrix, query, found.rows)
        new = reranked(self._name, self._comparison, matrix, row=0)[1:]
        places = self._plan.order(found.rows, -new).leaders(self._plan.k)
        return Found(found.rows[places], found.scores[places]), new[places]

    def _matrix(self, query: Shape, rows: Rows, comparison: Comparison) -> Scores:
        """The scores among the query, which comes first, and the rows."""
        rising = np.sort(rows)
        if self._shared is None:
            among, at = _among(self._plan, rising, comparison), rising.searchsorted(rows)
        else:
            among, at = self._among_shared(comparison), self._shared.searchsorted(rows)
        own = comparison.describe([query])
        hits = self._plan.view.described(comparison, rising).take(rising.searchsorted(rows))
        outward = comparison.matrix(own, hits)
        symmetric = comparison.method._engine.is_symmetric()
        inward = outward.T if symmetric else comparison.matrix(hits, own)
        return np.block([[comparison.matrix(own), outward], [inward, among[np.ix_(at, at)]]])


def _among(plan: Plan, rows: Rows, comparison: Comparison) -> Scores:
    return comparison.matrix(plan.view.described(comparison, rows))
