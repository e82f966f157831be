"""The first few of many rows, without sorting them all."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ._segment import Rows
from ._view import NO_ROWS, View


class Order:
    """Rows by rising cost; ties go by id. It answers in places among `rows`."""

    def __init__(
        self, view: View, rows: Rows, costs: NDArray[np.float32], groups: Rows | None = None
    ) -> None:
        self._view, self._rows, self._costs, self._groups = view, rows, costs, groups
        self._sorted = NO_ROWS

    def first(self, count: int) -> Rows:
        count = min(count, len(self._costs))
        if count > len(self._sorted):
            self._sorted = self._sort(count)
        return self._sorted[:count]

    def leaders(self, count: int, members: int = 1) -> Rows:
        """The first `members` of each of the first `count` groups, as far as they are known."""
        if self._groups is None:
            return self.first(count)
        depth = max(count * members, len(self._sorted))
        while True:
            places = self.first(depth)
            _, starts, group = np.unique(
                self._groups[self._rows[places]], return_index=True, return_inverse=True
            )
            if len(starts) >= count or len(places) == len(self._costs):
                break
            depth *= 8
        by_group = np.argsort(group, kind="stable")
        rank = np.empty(len(places), np.intp)
        rank[by_group] = np.arange(len(places)) - group[by_group].searchsorted(group[by_group])
        last = np.sort(starts)[:count].max(initial=0)
        chosen: Rows = places[(rank < members) & (starts[group] <= last)]
        return chosen

    def _sort(self, count: int) -> Rows:
        """The first `count` places, and any that tie with the last."""
        costs = self._costs
        places = np.flatnonzero(costs <= np.partition(costs, count - 1)[count - 1])
        places = places[np.argsort(costs[places], kind="stable")]
        same = costs[places[1:]] == costs[places[:-1]]
        if same.any():
            tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
            ids = self._view.ids(self._rows[places[tied]])
            keyed = zip(costs[places[tied]].tolist(), ids, places[tied].tolist(), strict=True)
            places[tied] = [place for _, _, place in sorted(keyed)]
        return places
