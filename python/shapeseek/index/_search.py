"""Finding the best rows of a view: a cheap pass makes a shortlist, and the method ranks it.

The cheap pass is over the signatures if there are many shapes and the method compares whole ones,
and otherwise the method's own, if it has one. What is found depends on neither the order of the
shapes, nor the segments that hold them, nor what is cached.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._comparison import Comparison
from .._executor import Work
from .._progress import reporter
from .._shape import Shape
from . import _selection, _signatures
from ._descriptions import capacity
from ._order import Order
from ._remote import Unreachable, reopened
from ._segment import Y_FLAGS, Rows
from ._tiles import Loose, Portion, Scores, Tiling
from ._view import NO_ROWS, Address, View

# A shortlist by signature starts at this many shapes for each hit wanted, and grows by `GROWTH`
# while that improves the hits, up to `DEEPEST` times its first size. All three trade recall
# against describing, which is most of the time of a search.
SHORTLIST_A_HIT = 6
SHORTEST = 64
GROWTH = 2
DEEPEST = 4

# With groups, a shortlist also has this many members of each of the nearest groups.
MEMBERS = 4

# Queries share one pass over the shapes until their scores number this many.
SCORES_A_BATCH = 1 << 25
QUERIES_A_BATCH = 1024

# Queries in one task of an executor, which searches by signature for each.
QUERIES_A_TASK = 16


class Found(NamedTuple):
    """Rows and their scores, best first, and the scores of the background sample."""

    rows: Rows
    scores: Scores
    sample: Scores


@dataclass(frozen=True)
class Search:
    """One search, for any number of queries.

    Attributes
    ----------
    rows, sample
        The rising rows to search, and those of them that must be scored for the background.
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
    def uses_signatures(self) -> bool:
        least = max(self.comparison.method._signatures_from, 4 * self._first_size)
        return not self.exhaustive and len(self.rows) >= least

    @cached_property
    def groups(self) -> Rows | None:
        return None if self.group is None else _selection.groups(self.view, self.group)

    def run(self, queries: Iterable[Shape], count: int, work: Work) -> Iterator[Found]:
        """What each of `count` queries finds, in their order."""
        if self.uses_signatures:
            self.view.sign(work)
        size = max(min(SCORES_A_BATCH // max(len(self.rows), 1), QUERIES_A_BATCH), 1)
        size = QUERIES_A_BATCH if self.uses_signatures else size
        # The progress of one batch is that of its passes; of more, it is the queries done.
        passes = count <= size and not self.uses_signatures
        inner, remaining, done = work if passes else replace(work, progress=None), iter(queries), 0
        with reporter(None if passes else work.progress, "searching") as report:
            while batch := list(islice(remaining, size)):
                for found in self._batch(batch, inner):
                    yield found
                    done += 1
                    report(done, count)

    def similar_together(self, work: Work) -> Rows:
        """An order of the view's own shapes, as queries, in which each finds the cache warm."""
        if not self.uses_signatures or len(self.rows) <= capacity(self.comparison.method):
            return np.arange(len(self.rows))
        from scipy.spatial import KDTree

        self.view.sign(work)
        leading = [part.segment.signatures(work)[part.rows, :8] for part in self.view.parts]
        return np.asarray(KDTree(np.nan_to_num(np.concatenate(leading))).indices)

    def _batch(self, queries: list[Shape], work: Work) -> Iterator[Found]:
        if not self.uses_signatures:
            return self._by_passes(queries, work)
        closed = self._by_signatures([query for query in queries if query.closed], work)
        return (next(closed if q.closed else self._by_passes([q], work)) for q in queries)

    def _by_passes(self, queries: list[Shape], work: Work) -> Iterator[Found]:
        count, engine = len(self.rows), self.comparison.method._engine
        size = count if self.exhaustive else engine.shortlist(max(self.k, self.depth), count)
        # Screening pays only if it spares most of the full scores.
        screen = 2 * (size + len(self.sample)) <= count
        probes, targets = Loose(queries), Portion(self.view, self.rows)
        matrix = Tiling(self.comparison, probes, targets, work, screen).matrix()
        for place, scores in enumerate(matrix):
            rows = self.rows
            if screen:
                rows = self._shortlist(Order(self.view, rows, -scores, self.groups), size)
                scores = self._scores(probes[place : place + 1], rows, work.threads)
            yield self._found(rows, scores)

    def _by_signatures(self, queries: list[Shape], work: Work) -> Iterator[Found]:
        done = 0
        address = self.view.address
        if work.executor and address and _signatures_are_stored(address):
            # A worker has the view, and so its rows, unless a filter chose among them.
            rows = None if self.rows is self.view.rows else self.rows
            options = self.k, self.exhaustive, self.group, self.depth, self.sample
            job = _Job(address, self.comparison, rows, options, work.task_threads)
            bare = Loose(queries).sent(False).items
            starts = range(0, len(queries), QUERIES_A_TASK)
            with suppress(Unreachable):
                for found in work.each(job.run, ((bare[i : i + QUERIES_A_TASK],) for i in starts)):
                    yield from found
                    done += len(found)
        for query in queries[done:]:
            yield self._by_signature(query, work.threads)

    def _by_signature(self, query: Shape, threads: int | None) -> Found:
        probe, freedom = Loose([query]), self.comparison.freedom
        order = Order(self.view, self.rows, self._distances(query, threads), self.groups)
        curves = len(self.view.open_rows) and int(np.isin(self.view.open_rows, self.rows).sum())
        # Signatures rank by free pose. Under a constraint the hits may lie at any depth.
        size, deepest = self._first_size, self._first_size * DEEPEST if all(freedom) else math.inf
        order.first(curves + size * DEEPEST)
        rows = self._shortlist(order, curves + size)
        scores = self._scores(probe, rows, threads)
        while size < min(deepest, len(self.rows)):
            size = int(size * GROWTH)
            hits = Order(self.view, rows, -scores, self.groups).leaders(self.k)
            new = np.setdiff1d(self._shortlist(order, curves + size), rows, assume_unique=True)
            # Signatures cannot tell mirror images apart, so the search goes on through those.
            promise = new_scores = self._scores(probe, new, threads)
            if not freedom.mirror:
                promise = self._scores(probe, new, threads, mirror=True)
            improves = promise.max(initial=0) > scores[hits[-1]]
            rising = np.argsort(rows := np.concatenate([rows, new]))
            rows, scores = rows[rising], np.concatenate([scores, new_scores])[rising]
            if not improves:
                break
        return self._found(rows, scores)

    @property
    def _first_size(self) -> int:
        return max(SHORTLIST_A_HIT * self.k, SHORTEST, self.depth)

    def _distances(self, query: Shape, threads: int | None) -> NDArray[np.float32]:
        """From the query's signature to that of each of `rows`. Open curves come first."""
        signature, freedom = _signatures.sign([query], 1)[0], self.comparison.freedom
        distances = np.empty(self.view.starts[-1], np.float32)
        for start, part in self.view.placed():
            segment, opposite_y = part.segment, None
            if query.y_down is not None and not freedom.rotation:
                opposite_y = segment.flags & Y_FLAGS[not query.y_down] != 0
            out = distances[start : start + len(segment)]
            table = segment.signatures(Work(threads))
            _signatures.distances(table, signature, freedom, opposite_y, threads, out)
            out[segment.open_rows] = -1
        return distances if len(self.rows) == len(distances) else distances[self.rows]

    def _shortlist(self, order: Order, size: int) -> Rows:
        """The rising rows to score."""
        places = order.first(size)
        if self.groups is not None:
            places = np.append(places, order.leaders(max(size // MEMBERS, self.k), MEMBERS))
        return np.union1d(self.rows[places], self.sample)

    def _scores(self, probe: Loose, rows: Rows, threads: int | None, **freedom: bool) -> Scores:
        comparison = replace(self.comparison, freedom=self.comparison.freedom._replace(**freedom))
        scores: Scores = Tiling(
            comparison, probe, Portion(self.view, rows), Work(threads)
        ).matrix()[0]
        return scores

    def _found(self, rows: Rows, scores: Scores) -> Found:
        order = Order(self.view, rows, -scores, self.groups)
        best = order.first(self.depth)
        hits = order.leaders(self.k)
        places = np.append(best, hits[~np.isin(hits, best)]) if len(best) else hits
        return Found(rows[places], scores[places], scores[rows.searchsorted(self.sample)])


class _Job(NamedTuple):
    """A search by signature, as a worker is given it."""

    address: Address
    comparison: Comparison
    rows: Rows | None
    options: tuple[int, bool, str | None, int, Rows]
    threads: int | None

    def run(self, queries: list[Shape]) -> list[Found]:
        view = reopened(self.address)
        rows = view.rows if self.rows is None else self.rows
        search = Search(view, self.comparison, rows, *self.options)
        return list(search.run(queries, len(queries), Work(self.threads)))


def _signatures_are_stored(address: Address) -> bool:
    segments = address.manifest["segments"]
    return all(entry["signature_version"] == _signatures.VERSION for entry in segments)
