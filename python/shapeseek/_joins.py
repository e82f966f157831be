"""`joins`: for each piece, the pieces that fit against it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _core
from ._arguments import number, whole_number
from ._background import OWN_BACKGROUND, Chance, sample_key
from ._comparison import Comparison, Freedom, blocks
from ._core import Described
from ._errors import ShapeError
from ._executor import Work
from ._join_chance import SAMPLE, decoys, fit_tails, samples
from ._progress import Progress, reporter, thread_count
from ._results import Match, Matches
from ._shape import Shape
from .index._segment import Rows, in_steps
from .index._tiles import Portion, Scores, Tiling
from .index._view import View
from .io import Source, read
from .methods._join import Join

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Beyond this a large piece has more points, beside a small mate, than the core counts in 16 bits.
MOST_POINTS = 2048

# Shortlisted pairs that are handed to the core at a time.
PAIRS_A_STEP = 1 << 14

# How many pieces are joined to measure the gap, and how often it is measured again on their seams.
PILOTS = 16
PILOT_ROUNDS = 3

# A gap of 0 counts as one measurement of this weight, so that nearly straight seams leave it there.
NO_GAP_WEIGHT = 6.0


class Scored(NamedTuple):
    """The rising rows that a piece was given a full score against, and those scores."""

    rows: Rows
    scores: Scores


def joins(
    pieces: Source,
    k: int = 5,
    *,
    mirror: bool = False,
    rotation: bool = True,
    scale: bool = False,
    gap: float | None = None,
    points: int = 256,
    exhaustive: bool = False,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor | None = None,
) -> Matches:
    """For each piece, the `k` pieces whose edge fits best against it, and the pose that joins them.

    Parameters
    ----------
    pieces
        Anything that `read` takes: closed outlines, all at one scale.
    k
        How many mates to return for each piece. Their e-values say which of them mean anything.
    mirror
        Whether some pieces may lie face down.
    rotation
        Whether pieces may have been turned.
    scale
        Only `False`: an edge that may be resized fits almost anywhere.
    gap
        The space between two mates' edges, in the pieces' units, as a saw or wear leaves it.
        It is negative if the outlines were traced too wide. By default it is measured.
    points
        Points round a typical piece, from 64 to 2,048. More see shorter seams and finer detail,
        and more noise; time grows with up to their square.
    exhaustive
        Give every pair the full score. Otherwise a cheaper pass may narrow the field first.
    threads, progress, executor
        As in `pairwise`. An executor is given the pass over all pairs.

    Returns
    -------
    Matches
        The first piece's mates, best first, then the second's, and so on. The `matrix` of each
        takes the piece `query_id` to its place beside the piece `id`. Two pieces that cannot
        touch along an edge without overlapping are left out.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> pieces, mates = datasets.tear(6)
    >>> best = joins(pieces, k=1)[0]
    >>> (best.query_id, best.id) in mates, best.e_value < 0.05
    (True, True)
    """
    k, points = whole_number("k", k, 1), whole_number("points", points, 64, MOST_POINTS)
    given = 0.0 if gap is None else number("gap", gap, -math.inf, math.inf)
    freedom = Freedom.checked(mirror, rotation, scale)
    if freedom.scale:
        raise ShapeError("pieces are joined at one scale: resize them first, and use scale=False")
    work, running = Work(threads, progress, executor), (thread_count(threads), None)
    shapes = read(pieces, threads=threads)
    if len(shapes) < 2:
        return Matches()
    k = min(k, len(shapes))
    # A fixed random order, so that nothing depends on the order in which the pieces came.
    given_order = sorted(range(len(shapes)), key=lambda row: sample_key(shapes[row].id or ""))
    drawn = [shapes[row] for row in given_order]
    girths = [girth for block in blocks(drawn) for girth in _core.join_girths(block, running)]
    method = Join(girth=float(np.median(girths)), points=points, gap=given)
    comparison = Comparison(method, freedom, threads)
    if gap is None:
        comparison = replace(comparison, method=_with_measured_gap(method, comparison, drawn))
    everything = Portion.of(View.of(drawn))
    described = everything.described(comparison)
    scores = _scores(Tiling(comparison, everything, everything, work), described, k, exhaustive)

    matches: list[list[Match]] = [[] for _ in shapes]
    for row, chance in enumerate(_chances(comparison, drawn, described, scores)):
        mates, found = scores[row]
        kept = (found > 0) & (found >= np.sort(found)[-k:][0])
        hits = zip((drawn[mate] for mate in mates[kept]), found[kept].tolist(), strict=True)
        best = sorted(hits, key=lambda hit: (-hit[1], hit[0].id))[:k]
        matches[given_order[row]] = Match._scored(
            drawn[row], best, comparison, chance, searched=len(shapes) - 1
        )
    return Matches(chain.from_iterable(matches))


def _with_measured_gap(method: Join, comparison: Comparison, shapes: Sequence[Shape]) -> Join:
    """The gap is the weighted median of the space between a few pieces and their best mates."""
    described = comparison.describe(shapes)
    pilots = described.take(range(min(PILOTS, len(shapes))))
    screened = comparison.matrix(pilots, described, screen=True)
    np.fill_diagonal(screened, -1)
    mates = screened.argmax(axis=1).tolist()
    rows = sorted({*range(len(mates)), *mates})
    pieces, pairs = [shapes[row] for row in rows], list(enumerate(map(rows.index, mates)))
    running = thread_count(comparison.threads), None
    for _ in range(PILOT_ROUNDS):
        seams = _core.join_clearances(method, pieces, pairs, comparison.freedom, running)
        gaps, weights = np.transpose(sorted([(0.0, NO_GAP_WEIGHT), *filter(None, seams)]))
        gap = float(gaps[np.searchsorted(weights.cumsum(), weights.sum() / 2)])
        if gap == method.gap:
            break
        method = replace(method, gap=gap)
    return method


def _scores(tiling: Tiling, described: Described, k: int, exhaustive: bool) -> list[Scored]:
    count = len(described)
    size = tiling.comparison.method._engine.shortlist(k, count)
    # Screening pays only if it spares most of the full scores.
    if exhaustive or 2 * (size + SAMPLE) >= count:
        matrix, rows = tiling.matrix(), np.arange(count)
        np.fill_diagonal(matrix, 0)
        return [Scored(rows, scores) for scores in matrix]
    others = np.hstack([_shortlists(replace(tiling, screen=True), size), samples(count)])
    return _against(others, tiling.comparison, described, tiling.work.progress)


def _shortlists(tiling: Tiling, size: int) -> Rows:
    """For each piece, the `size` others that score best in the tiles."""
    every = np.arange(len(tiling.rows))
    best, mates = np.full((len(every), size), -1, np.float32), np.zeros((len(every), size), np.intp)
    for rows, columns, tile in chain.from_iterable(tiling.tiles()):
        scores = np.hstack([best[rows], np.where(every[rows, None] == every[columns], -1, tile)])
        others = np.hstack([mates[rows], np.broadcast_to(every[columns], tile.shape)])
        kept = np.argpartition(scores, -size)[:, -size:]
        best[rows], mates[rows] = (np.take_along_axis(each, kept, 1) for each in (scores, others))
    return mates


def _against(
    others: Rows, comparison: Comparison, described: Described, progress: Progress
) -> list[Scored]:
    """Score each piece against its row of `others`. A pair has one score, which serves both."""
    count, threads = len(others), thread_count(comparison.threads)
    own = np.arange(count)[:, None]
    codes = np.unique(np.minimum(own, others) * count + np.maximum(own, others))
    pairs = np.column_stack(np.divmod(codes, count))
    scores: list[float] = []
    with reporter(progress, "joining") as report:
        running = threads, lambda done: report(len(scores) + done, len(pairs))
        for step in in_steps(pairs, PAIRS_A_STEP):
            scores += described.pairs(step.tolist(), comparison.freedom, running)
        report(len(pairs), len(pairs))
    rows, mates = np.concatenate([pairs[:, ::-1], pairs]).T
    order, ends = np.argsort(rows, kind="stable"), np.bincount(rows).cumsum()[:-1]
    both = np.array(scores * 2, np.float32)
    return list(map(Scored, np.split(mates[order], ends), np.split(both[order], ends)))


def _chances(
    comparison: Comparison,
    shapes: Sequence[Shape],
    described: Described,
    scores: Sequence[Scored],
) -> list[Chance]:
    """How each piece scores against pieces that are not its mates."""
    if len(shapes) >= OWN_BACKGROUND:
        sampled = zip(scores, samples(len(shapes)), strict=True)
        unrelated = np.array([found[mates.searchsorted(rows)] for (mates, found), rows in sampled])
        background = "index"
    else:
        made = comparison.describe(decoys(shapes, mirror=comparison.freedom.mirror))
        unrelated = comparison.matrix(described, made)
        background = "decoys"
    fits = fit_tails(unrelated)
    return [Chance(background, sample, fit) for fit, sample in zip(fits, unrelated, strict=True)]
