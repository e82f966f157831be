"""Finding the best rows of a view: a cheap pass makes a shortlist, and the method ranks it.

Among many shapes the cheap pass is over a derived table (`_shortlists.py`). Otherwise it is the
method's own, if it has one. What is found depends on neither the order of the shapes, nor the
segments that hold them, nor what is cached.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from .._background import SAMPLE
from .._comparison import Comparison
from .._executor import Work
from .._progress import reporter, thread_count
from .._shape import Shape
from .._side_by_side import Check, side_by_side
from ._derived import SIGNATURES
from ._descriptions import capacity
from ._plan import Found, Plan
from ._remote import Reference, Unreachable
from ._segment import Rows
from ._shortlists import from_table, tables_for
from ._sifting import finished
from ._stored import StoredSegment
from ._tiles import Loose, Portion, Scores, Tiling
from ._view import NO_ROWS

# Queries share one pass over the shapes until their scores number this many.
SCORES_A_PASS = 1 << 25

QUERIES_A_BATCH = 1024

# Rows that are scored between two selections of the best: here, and spread over an executor.
ROWS_A_RUN = 1 << 14
ROWS_A_SHARED_RUN = 1 << 17

# Queries in one task of an executor, which scans a derived table for each.
QUERIES_A_TASK = 16

# With fewer queries than this for each thread, too many threads would end up waiting for the last.
QUERIES_A_THREAD = 4


def prepare(plan: Plan, closed: Iterable[bool], work: Work) -> bool:
    """Work out the tables that queries, closed or not, will need. Tell whether any was missing."""
    kinds = {kind for each in set(closed) for kind in tables_for(plan, each)}
    return any([plan.view.derive(kind, work) for kind in kinds])  # noqa: C419  (all must run)


def run(plan: Plan, queries: Iterable[Shape], count: int, work: Work) -> Iterator[Found]:
    """What each of `count` queries finds, in their order."""
    remaining = iter(queries)
    batch, done = list(islice(remaining, QUERIES_A_BATCH)), 0
    # The progress of a single pass is its own. Of anything else, it is the queries done.
    single = count <= _queries_a_pass(plan, work) and not any(
        tables_for(plan, q.closed) for q in batch
    )
    with reporter(None if single else work.progress, "searching") as report:
        while batch:
            found = {}
            for place, one in _batch(plan, batch, work if single else replace(work, progress=None)):
                found[place] = one
                report(done := done + 1, count)
            yield from (found[place] for place in range(len(batch)))
            batch = list(islice(remaining, QUERIES_A_BATCH))


def similar_together(plan: Plan) -> Rows:
    """An order of the view's own shapes, as queries, in which each finds the cache warm."""
    if not tables_for(plan, True) or len(plan.rows) <= capacity(plan.comparison.method):
        return np.arange(len(plan.rows))
    from scipy.spatial import KDTree

    leading = [part.segment.derived(SIGNATURES, Work())[part.rows, :8] for part in plan.view.parts]
    return np.asarray(KDTree(np.concatenate(leading)).indices)


def _run_length(plan: Plan, work: Work) -> int:
    # Descriptions that the cache has no room for are held beside it, a run at a time.
    here = min(ROWS_A_RUN, max(capacity(plan.comparison.method) // 8, 256))
    return max(min(ROWS_A_SHARED_RUN if work.executor else here, len(plan.rows)), 1)


def _queries_a_pass(plan: Plan, work: Work) -> int:
    # Among look-alikes, a margin may let every row through.
    held = _run_length(plan, work) + plan.wanted
    held = max(held, len(plan.rows)) if plan.margin and not plan.exhaustive else held
    return max(min(SCORES_A_PASS // held, QUERIES_A_BATCH), 1)


def _batch(plan: Plan, queries: list[Shape], work: Work) -> Iterator[tuple[int, Found]]:
    """Each query's place and what it finds, in any order."""
    tabled = [place for place, query in enumerate(queries) if tables_for(plan, query.closed)]
    left = dict.fromkeys(range(len(queries)))
    for place, found in zip(
        tabled, _by_tables(plan, [queries[at] for at in tabled], work), strict=True
    ):
        if found is not None:
            del left[place]
            yield place, found
    remaining = iter(left)
    while places := list(islice(remaining, _queries_a_pass(plan, work))):
        yield from zip(places, _by_pass(plan, [queries[at] for at in places], work), strict=True)


def _by_pass(plan: Plan, queries: list[Shape], work: Work) -> Iterator[Found]:
    # Screening pays only if it spares most of the full scores.
    screen = not plan.exhaustive and 2 * (plan.screened + SAMPLE) <= len(plan.rows)
    probes = Loose(queries)
    kept = [(NO_ROWS, np.empty(0, np.float32))] * len(queries)
    for run, matrix in _runs(plan, probes, work, screen):
        kept = [
            plan.narrowed(np.append(rows, run), np.append(scores, new), screen)
            for (rows, scores), new in zip(kept, matrix, strict=True)
        ]
    if screen:
        yield from _each_finished(plan, probes, [rows for rows, _ in kept], work)
        return
    for rows, scores in kept:
        yield plan.found(rows, scores)._replace(sample=scores[rows.searchsorted(plan.sample)])


def _each_finished(plan: Plan, probes: Loose, passed: list[Rows], work: Work) -> Iterator[Found]:
    """A shortlist is too short to share out well, so threads take whole queries if they can."""
    threads = thread_count(work.threads)
    apart, within = (threads, 1) if len(probes) >= QUERIES_A_THREAD * threads else (1, threads)

    def finish(place: int, check: Check) -> Found:
        return finished(plan, probes[place : place + 1], passed[place], Work(within, check))

    with reporter(work.progress if len(probes) > 1 else None, "scoring") as report:
        for done, found in enumerate(side_by_side(finish, range(len(probes)), apart), 1):
            report(done, len(probes))
            yield found


def _runs(plan: Plan, probes: Loose, work: Work, screen: bool) -> Iterator[tuple[Rows, Scores]]:
    """The rows a run at a time, with their scores, so that memory does not grow with the index."""
    count, length = len(plan.rows), _run_length(plan, work)
    fits = count <= capacity(plan.comparison.method)
    inner = work if count <= length else replace(work, progress=None)
    with reporter(None if count <= length else work.progress, "searching") as report:
        for first in range(0, count, length):
            targets = Portion(plan.view, plan.rows[first : first + length], evict=fits)
            yield targets.rows, Tiling(plan.comparison, probes, targets, inner, screen).matrix()
            report(first + len(targets), count)


def _by_tables(plan: Plan, queries: list[Shape], work: Work) -> Iterator[Found | None]:
    view, done = plan.view, 0
    kinds = {kind for query in queries for kind in tables_for(plan, query.closed)}
    if work.executor and view.address and all(_is_stored(plan, kind) for kind in kinds):
        # A worker has the view, and so its rows, unless a filter chose among them.
        rows = None if plan.rows is view.rows else plan.rows
        options = plan.k, plan.exhaustive, plan.group, plan.depth
        job = _Job(Reference(view.address, view), plan.comparison, rows, options, work.task_threads)
        bare = Loose(queries).sent(False).items
        tasks = ((bare[at : at + QUERIES_A_TASK],) for at in range(0, len(bare), QUERIES_A_TASK))
        with suppress(Unreachable):
            for found in chain.from_iterable(work.each(job.run, tasks)):
                yield found
                done += 1
    for query in queries[done:]:
        yield from_table(plan, query, work.threads)


def _is_stored(plan: Plan, kind: str) -> bool:
    segments = (part.segment for part in plan.view.parts)
    return all(isinstance(each, StoredSegment) and each.stores(kind) for each in segments)


class _Job(NamedTuple):
    """A plan, as a worker is given it."""

    reference: Reference
    comparison: Comparison
    rows: Rows | None
    options: tuple[int, bool, str | None, int]
    threads: int | None

    def run(self, queries: list[Shape]) -> list[Found | None]:
        view = self.reference.view()
        rows = view.rows if self.rows is None else self.rows
        plan = Plan(view, self.comparison, rows, *self.options)
        return [from_table(plan, query, self.threads) for query in queries]
