"""A bounded cache of full descriptions, which are too large to store for every shape."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._background import SAMPLE
from .._comparison import Comparison
from .._core import Described
from .._shape import Shape
from ..methods import Method
from ._segment import Numbers, Rows

# The bytes of descriptions that an index keeps. More spares describing a shape again.
BUDGET = 1 << 30


def capacity(method: Method) -> int:
    """How many shapes' descriptions fit in the cache."""
    return max(BUDGET // method._description_bytes, 1)


class _Shelf(NamedTuple):
    """One method's descriptions, by rising tag, and when each was last used."""

    tags: Numbers
    places: Rows
    used: NDArray[np.int64]
    described: Described

    def find(self, tags: Numbers) -> tuple[Rows | slice, Rows]:
        """Where rising tags are on the shelf, and which of them are not."""
        first = self.tags.searchsorted(tags[0]) if len(tags) else 0
        run = slice(first, first + len(tags))
        if self.tags[run].tobytes() == tags.tobytes():  # as in a pass over an index: much faster
            return run, np.empty(0, np.intp)
        at = self.tags.searchsorted(tags)
        held = at < len(self.tags)
        held[held] = self.tags[at[held]] == tags[held]
        return at, np.flatnonzero(~held)

    def taken(self, at: Rows | slice) -> Described:
        places = self.places[at]
        # A run keeps the whole shelf in memory, so a background, which results hold, is a copy.
        if len(places) > SAMPLE and (places[1:] == places[:-1] + 1).all():
            return self.described.run(int(places[0]), int(places[-1]) + 1)
        return self.described.take(places)

    def extended(self, method: Method, tags: Numbers, described: Described) -> _Shelf:
        at = self.tags.searchsorted(tags)
        return _Shelf(
            np.insert(self.tags, at, tags),
            np.insert(self.places, at, len(self.places) + np.arange(len(tags))),
            np.insert(self.used, at, 0),
            method._engine.join([self.described, described]),
        )

    def newest(self, count: int) -> _Shelf:
        kept = np.sort(np.argsort(-self.used)[:count])
        described = self.described.take(self.places[kept])
        return _Shelf(self.tags[kept], np.arange(len(kept)), self.used[kept], described)


class Descriptions:
    """Threads share it without a lock: a shelf is replaced whole, so a race only repeats work."""

    def __init__(self) -> None:
        self._shelves: dict[Method, _Shelf] = {}
        self._clock = itertools.count(1)

    def get(
        self,
        comparison: Comparison,
        tags: Numbers,
        fetch: Callable[[Rows], list[Shape]],
        *,
        evict: bool = True,
    ) -> Described:
        """The descriptions of shapes with rising tags. `fetch` gives some of the shapes.

        A pass over more shapes than fit must not `evict`, or it would never find one again.
        """
        method = comparison.method
        shelf = self._shelves.get(method)
        if shelf is None:
            nothing = np.empty(0, np.int64)
            shelf = _Shelf(tags[:0], nothing, nothing, comparison.describe([]))
        at, missing = shelf.find(tags)
        if len(missing):
            shelf = shelf.extended(method, tags[missing], comparison.describe(fetch(missing)))
            at, _ = shelf.find(tags)
        shelf.used[at] = next(self._clock)
        if len(missing) or shelf is not next(iter(self._shelves.values()), None):
            room = capacity(method)
            if len(shelf.tags) <= room:
                self._keep(method, shelf)
            elif evict:
                self._keep(method, shelf.newest(min(room, max(len(tags), room * 3 // 4))))
        return shelf.taken(at)

    def _keep(self, method: Method, shelf: _Shelf) -> None:
        """Shelve, and drop the methods that were used longest ago until all fit."""
        others = [item for item in self._shelves.items() if item[0] != method]
        shelves: dict[Method, _Shelf] = {}
        size = 0
        for owner, owned in [(method, shelf), *others]:
            size += len(owned.tags) * owner._description_bytes
            if size <= BUDGET or not shelves:
                shelves[owner] = owned
        self._shelves = shelves
