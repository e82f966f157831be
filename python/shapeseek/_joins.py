"""`joins`: for each piece, the pieces that fit against it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import number, whole_number
from ._background import OWN_BACKGROUND, Chance, sample_key
from ._comparison import Comparison, Freedom
from ._core import Described
from ._errors import ShapeError
from ._join_chance import SAMPLE, decoys, fit_tails, samples
from ._progress import Progress, Report, reporter, thread_count
from ._results import Match, Matches
from ._shape import Shape
from .io import Source, read
from .methods._join import Join

Rows: TypeAlias = NDArray[np.intp]
Scores: TypeAlias = NDArray[np.float32]

# Beyond this a large piece has more points, beside a small mate, than the core counts in 16 bits.
MOST_POINTS = 2048

# The cheaper pass holds this many scores at a time.
SCORES_A_BAND = 1 << 25

# How many pieces are joined to measure the gap, and how often it is measured again on their seams.
PILOTS = 16
PILOT_ROUNDS = 3

# A gap of 0 counts as one measurement of this weight, so that nearly straight seams leave it there.
NO_GAP_WEIGHT = 6.0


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
    threads, progress
        As in `pairwise`.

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
    thread_count(threads)
    shapes = read(pieces, threads=threads)
    if len(shapes) < 2:
        return Matches()
    # A fixed random order, so that nothing depends on the order in which the pieces came.
    given_order = sorted(range(len(shapes)), key=lambda row: sample_key(shapes[row].id or ""))
    drawn = [shapes[row] for row in given_order]
    girth = float(np.median([_core.join_girth(shape) for shape in drawn]))
    method = Join(girth=girth, points=points, gap=given)
    comparison = Comparison(method, freedom, threads)
    if gap is None:
        method = replace(method, gap=_measured_gap(method, comparison, drawn))
        comparison = replace(comparison, method=method)
    described = comparison.describe(drawn)

    with reporter(progress, "joining") as report:
        scores = _scores(comparison, described, k, exhaustive, report)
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


def _measured_gap(method: Join, comparison: Comparison, shapes: Sequence[Shape]) -> float:
    """The weighted median of the space between the first few pieces and their best mates."""
    described = comparison.describe(shapes)
    pilots = described.take(range(min(PILOTS, len(shapes))))
    screened = comparison.matrix(pilots, described, screen=True)
    np.fill_diagonal(screened, -1)
    pairs = [(shapes[row], shapes[mate]) for row, mate in enumerate(screened.argmax(axis=1))]
    for _ in range(PILOT_ROUNDS):
        seams = (_core.join_clearance(method, *pair, comparison.freedom) for pair in pairs)
        gaps, weights = np.transpose(sorted([(0.0, NO_GAP_WEIGHT), *filter(None, seams)]))
        middle = np.searchsorted(weights.cumsum(), weights.sum() / 2)
        method = replace(method, gap=float(gaps[middle]))
    return method.gap


def _scores(
    comparison: Comparison, described: Described, k: int, exhaustive: bool, report: Report
) -> list[tuple[Rows, Scores]]:
    """For each piece, the rising rows that it was given a full score against, and those scores."""
    count = len(described)
    size = comparison.method._engine.shortlist(k, count)
    # Screening pays only if it spares most of the full scores.
    screens = not exhaustive and 2 * (size + SAMPLE) < count
    total = count * (1 + screens)
    if screens:
        others = np.hstack([_shortlists(comparison, described, size, report), samples(count)])
        own = np.arange(count)[:, None]
        pairs = np.unique(np.minimum(own, others) * count + np.maximum(own, others))
        first, second = np.divmod(pairs, count)
    else:
        first, second = np.triu_indices(count, 1)

    scores = []
    for row, later in enumerate(np.split(second, np.searchsorted(first, range(1, count)))):
        scores.append(comparison.matrix(described.take([row]), described.take(later.tolist()))[0])
        report(total - count + row + 1, total)
    # A pair has one score, which serves both of its pieces.
    rows, mates = np.concatenate([second, first]), np.concatenate([first, second])
    order = np.argsort(rows, kind="stable")
    ends = np.bincount(rows).cumsum()[:-1]
    both = np.concatenate(scores * 2)
    return list(zip(np.split(mates[order], ends), np.split(both[order], ends), strict=True))


def _shortlists(comparison: Comparison, described: Described, size: int, report: Report) -> Rows:
    """For each piece, the `size` others that the cheaper pass likes best."""
    count, shortlists = len(described), []
    height = max(SCORES_A_BAND // count, 1)
    for top in range(0, count, height):
        band = described.take(range(top, min(top + height, count)))

        def advance(done: int, total: int, top: int = top, rows: int = len(band)) -> None:
            report(top + rows * done // total, 2 * count)

        targets = None if len(band) == count else described
        screened = replace(comparison, progress=advance).matrix(band, targets, screen=True)
        np.fill_diagonal(screened[:, top:], -1)
        shortlists += [np.argpartition(scores, -size)[-size:].copy() for scores in screened]
    return np.array(shortlists)


def _chances(
    comparison: Comparison,
    shapes: Sequence[Shape],
    described: Described,
    scores: Sequence[tuple[Rows, Scores]],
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
    return [Chance(fit, background, sample) for fit, sample in zip(fits, unrelated, strict=True)]
