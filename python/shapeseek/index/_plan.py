"""What one search is to find, and the steps that every way of finding it shares."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from .._cached import cached_property
from .._comparison import Comparison
from .._executor import Work
from . import _selection
from ._order import Order
from ._segment import Rows
from ._tiles import Loose, Portion, Scores, Tiling
from ._view import NO_ROWS, View

# With groups, a shortlist also has this many members of each of the nearest groups.
MEMBERS = 4


class Found(NamedTuple):
    """Rows and their scores, best first, and those of the background sample if known."""

    rows: Rows
    scores: Scores
    sample: Scores | None = None


@dataclass(frozen=True)
class Plan:
    """One search, for any number of queries.

    Attributes
    ----------
    rows, sample
        The rising rows to search, and those of them that are the background.
    group
        The key of the metadata whose values each get one hit.
    depth
        How many of the best rows to return besides the `k` hits, for re-ranking.
    """

    view: View
    comparison: Comparison
    rows: Rows
    k: int
    exhaustive: bool = False
    group: str | None = None
    depth: int = 0
    sample: Rows = field(default_factory=NO_ROWS.copy)

    @property
    def wanted(self) -> int:
        return max(self.k, self.depth)

    @cached_property
    def groups(self) -> Rows | None:
        return None if self.group is None else _selection.groups(self.view, self.group)

    @cached_property
    def curves(self) -> int:
        """How many of the rows are open curves."""
        return int(np.isin(self.view.open_rows, self.rows).sum()) if self.view.any_open else 0

    def order(self, rows: Rows, costs: Scores) -> Order:
        return Order(self.view, rows, costs, self.groups)

    def shortlist(self, order: Order, size: int) -> Rows:
        """The rising rows to score, from an order of all the rows."""
        return np.unique(self.rows[self.leading(order, size)])

    def narrowed(self, rows: Rows, scores: Scores, screen: bool) -> tuple[Rows, Scores]:
        """Of some rising rows and their scores, those that may yet be hits.

        Full scores of the sample are kept too, since they are at hand.
        """
        order = self.order(rows, -scores)
        leading = self.leading(order, self.screened if screen else self.wanted)
        if screen:
            kept = scores > scores[self._returned(order)].min() - self.margin
        else:
            kept = self.sample.searchsorted(rows) < self.sample.searchsorted(rows, "right")
        kept[leading] = True
        return rows[kept], scores[kept]

    def leading(self, order: Order, size: int) -> Rows:
        """The first places of an order and, with groups, a few of each of the nearest."""
        places = order.first(size)
        if self.groups is not None:
            places = np.append(places, order.leaders(max(size // 2, self.k), MEMBERS))
        return places

    def scores(
        self,
        probe: Loose,
        rows: Rows,
        work: Work,
        *,
        screen: int = 0,
        **freedom: bool,
    ) -> Scores:
        """One query's scores against rising rows, with some of its freedom changed."""
        comparison = self.comparison
        if freedom:
            comparison = replace(comparison, freedom=comparison.freedom._replace(**freedom))
        tiling = Tiling(comparison, probe, Portion(self.view, rows), work, screen)
        return tiling.matrix().ravel()

    @cached_property
    def margin(self) -> float:
        return self.comparison.method._engine.margin()

    @cached_property
    def screened(self) -> int:
        """How many rows must pass the method's own cheaper pass."""
        return self.comparison.method._engine.shortlist(self.wanted, len(self.rows))

    def found(self, rows: Rows, scores: Scores) -> Found:
        places = self._returned(self.order(rows, -scores))
        return Found(rows[places], scores[places])

    def _returned(self, order: Order) -> Rows:
        best, hits = order.first(self.depth), order.leaders(self.k)
        return np.append(best, hits[~np.isin(hits, best)]) if len(best) else hits
