"""Scoring a shortlist in waves, best estimates first, until no row left is likely to be a hit.

How far a method's second pass errs depends on the query: little for an arc or among look-alikes,
and much for a thin shape. So each search measures it, on the rows that it has scored.
"""

import math

import numpy as np

from .._executor import Work
from ._plan import Found, Plan
from ._segment import Rows
from ._tiles import Loose, Scores

# A row is scored if it would be a hit with an error this many standard deviations above the mean.
# Fewer miss more hits, and more are slower.
DEVIATIONS = 3

# Errors have a long tail, which a few dozen of them do not show. This stands in for it.
UNSEEN_DEVIATION = 0.016

# Waves are multiples of this many rows, since a batch of lanes costs the same when it is not full.
LANES = 16


def finished(plan: Plan, probe: Loose, rows: Rows, work: Work) -> Found:
    """What a query finds among the rising rows that passed the screen."""
    size = _filled(plan.screened)
    if len(rows) <= size or not plan.comparison.method._engine.sifts():
        return plan.found(rows, plan.scores(probe, rows, work))
    estimates = plan.scores(probe, rows, work, screen=2)
    order, scores = plan.order(rows, -estimates), np.empty_like(estimates)
    wave, scored = np.unique(plan.leading(order, size)), np.zeros(len(rows), np.bool_)
    while True:
        scores[wave], scored[wave] = plan.scores(probe, rows[wave], work), True
        found = plan.found(rows[scored], scores[scored])
        least = math.sqrt(found.scores.min()) - _allowance(scores[scored], estimates[scored])
        size = _filled(int(np.count_nonzero(estimates[~scored] >= least)))
        if not size:
            return found
        nearest = order.first(int(scored.sum()) + size)
        wave = np.sort(nearest[~scored[nearest]][:size])


def _allowance(scores: Scores, estimates: Scores) -> float:
    """How far the root of a score may be above its estimate."""
    errors = (np.sqrt(scores) - estimates).tolist()
    mean = math.fsum(errors) / len(errors)  # exact, so the order of the rows does not matter
    variance = math.fsum((error - mean) ** 2 for error in errors) / len(errors)
    return mean + DEVIATIONS * math.sqrt(variance + UNSEEN_DEVIATION**2)


def _filled(count: int) -> int:
    return -(-count // LANES) * LANES
