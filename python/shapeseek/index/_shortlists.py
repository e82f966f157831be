"""Shortlists from the derived tables: signatures for a closed query, sketches for an open one.

Only the shapes on a shortlist are described, and that is most of the time of a search.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from .. import _core
from .._executor import Work
from .._progress import thread_count
from .._shape import Shape
from ._attitudes import pose_distances
from ._derived import ATTITUDES, SIGNATURES, SKETCHES, UNIT, derive
from ._order import Order
from ._plan import Found, Plan
from ._segment import Y_FLAGS, Segment
from ._tiles import Loose, Scores

# A shortlist by signature starts at this many shapes for each hit wanted, and grows by `GROWTH`
# while that improves the hits, up to `DEEPEST` times its first size. All trade recall for time.
SHORTLIST_A_HIT = 9
SHORTEST = 96
GROWTH = 2
DEEPEST = 8

# The share of the shapes, nearest by sketch, that get the method's own cheaper pass. More finds
# shorter fragments.
SCREENED_SHARE = 0.06

# Sketches find the outlines on which all of a curve lies. If none scores this well, a match of
# only a part of the curve may be the best, so the method's own pass is run instead.
WHOLE_FIT = 0.5

# A table is used only if its shortlist is under this share of the shapes.
WORTHWHILE = 0.25


def tables_for(plan: Plan, closed: bool) -> list[str]:
    """The tables from which the shortlist of a closed query, or an open one, comes; if any."""
    method, freedom, count = plan.comparison.method, plan.comparison.freedom, len(plan.rows)
    any_pose = freedom.rotation and freedom.scale
    if plan.exhaustive or count < (method._signatures_from if closed else method._sketches_from):
        return []
    if (_first_size(plan) if closed else plan.screened) + plan.curves > WORTHWHILE * count:
        return []
    if closed:
        return [SIGNATURES] if any_pose else [SIGNATURES, ATTITUDES]
    return [SKETCHES] if any_pose else []


def from_table(plan: Plan, query: Shape, threads: int | None) -> Found | None:
    """What a query finds through its table; nothing if the table cannot be relied on for it."""
    return (_by_signature if query.closed else _by_sketch)(plan, query, threads)


def _first_size(plan: Plan) -> int:
    return max(SHORTLIST_A_HIT * plan.k, SHORTEST, plan.depth)


def _by_signature(plan: Plan, query: Shape, threads: int | None) -> Found:
    probe, freedom, work = Loose([query]), plan.comparison.freedom, Work(threads)
    (signature,), (attitude,) = derive([SIGNATURES, ATTITUDES], [query], 1)

    def measure(segment: Segment, out: Scores) -> None:
        table = segment.derived(SIGNATURES, Work())
        _core.signature_distances(table, signature.tolist(), out, (thread_count(threads), None))
        if not (freedom.rotation and freedom.scale):
            opposite_y, table = None, segment.derived(ATTITUDES, Work())
            if query.y_down is not None and not freedom.rotation:
                opposite_y = segment.flags & Y_FLAGS[not query.y_down] != 0
            out += UNIT**2 * pose_distances(table, attitude, freedom, opposite_y, threads)

    order, size = _ordered(plan, measure), _first_size(plan)
    order.first(plan.curves + size * DEEPEST)  # one selection serves every round
    # Under a constraint, shapes in the wrong pose may push the hits to any depth.
    deepest = min(size * DEEPEST if all(freedom) else math.inf, len(plan.rows))
    rows = plan.shortlist(order, plan.curves + size)
    scores, improves = plan.scores(probe, rows, work), True
    while improves and size < deepest:
        size = int(min(size * GROWTH, deepest))
        last_hit = scores[plan.order(rows, -scores).leaders(plan.k)[-1]]
        new = np.setdiff1d(plan.shortlist(order, plan.curves + size), rows, assume_unique=True)
        promise = new_scores = plan.scores(probe, new, work)
        if not freedom.mirror:  # signatures cannot tell mirror images apart, so go on through them
            promise = plan.scores(probe, new, work, mirror=True)
        improves = promise.max(initial=0) > last_hit
        rising = np.argsort(rows := np.concatenate([rows, new]))
        rows, scores = rows[rising], np.concatenate([scores, new_scores])[rising]
    return plan.found(rows, scores)


def _by_sketch(plan: Plan, query: Shape, threads: int | None) -> Found | None:
    def measure(segment: Segment, out: Scores) -> None:
        table = segment.derived(SKETCHES, Work())
        _core.seed_misses(table, query, out, (thread_count(threads), None))

    probe, work = Loose([query]), Work(threads)
    order, size = _ordered(plan, measure), plan.screened
    near = order.first(plan.curves + max(int(SCREENED_SHARE * len(plan.rows)), 4 * size))
    # The two passes miss different shapes, so the best of each are scored.
    rest = np.sort(plan.rows[near[plan.curves + size :]])
    passed = plan.order(rest, -plan.scores(probe, rest, work, screen=True)).first(size)
    rows = np.union1d(plan.shortlist(order, plan.curves + size), rest[passed])
    scores = plan.scores(probe, rows, work)
    return plan.found(rows, scores) if scores.max() >= WHOLE_FIT else None


def _ordered(plan: Plan, measure: Callable[[Segment, Scores], None]) -> Order:
    """The rows by how far each is from a query. Open curves, which no table knows, come first."""
    costs = np.empty(plan.view.starts[-1], np.float32)
    for start, part in plan.view.placed():
        out = costs[start : start + len(part.segment)]
        measure(part.segment, out)
        out[part.segment.open_rows] = -1
    return plan.order(plan.rows, costs if len(plan.rows) == len(costs) else costs[plan.rows])
