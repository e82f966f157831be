"""Why a match scored as it did: its alignment table, and its score among those of chance."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from .._alignment import Alignment
from .._errors import ShapeError
from .._results import Match
from ..methods import SmithWaterman
from ._axes import AS_TEXT, axes
from ._scene import BLUE, GREY, INK, PALE, SEGMENT_COLOURS, VERMILION
from ._sentences import name

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_alignment(alignment: Alignment | Match, *, ax: Axes | None = None) -> Axes:
    """Draw Smith-Waterman's H matrix, with the traceback of each segment on it.

    Parameters
    ----------
    alignment
        What `kernels.smith_waterman` returns, or a match by the method ``"smith-waterman"``.
    ax
        The axes to draw on. By default, those of a new figure.
    """
    if isinstance(alignment, Match):
        alignment = _tables(alignment)
    heights = alignment.H[1:, 1:]
    rows, columns = heights.shape
    ax = axes(ax, 8, 4.2)
    image = ax.imshow(heights, cmap="Greys", vmin=0, interpolation="nearest")
    ax.figure.colorbar(image, cax=ax.inset_axes((1.02, 0, 0.02, 1)), label="H")
    period = columns // 2 if alignment.circular else columns
    for segment, colour in zip(alignment.segments, cycle(SEGMENT_COLOURS)):
        down, across = segment.pairs.T
        across = across + period * (across < across[0])  # on into the second copy
        label = f"score {segment.score:.1f}"
        ax.plot(across, down, "o", color=colour, ms=3.5, mec="white", mew=0.3, label=label)
    if period < columns:
        ax.axvline(period - 0.5, color=GREY, linewidth=0.8, linestyle="dashed")
    if alignment.segments:
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, fontsize="small")
    twice = ", twice round" if period < columns else ""
    ax.set(xlabel=f"point on the second outline{twice}", ylabel="point on the first")
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    return ax


def plot_scores(matches: Match | Iterable[Match], *, ax: Axes | None = None) -> Axes:
    """Draw a query's scores against its background, their Gumbel fit, and where its matches lie.

    Parameters
    ----------
    matches
        One match, or those of one search.
    ax
        The axes to draw on. By default, those of a new figure.
    """
    listed = [matches] if isinstance(matches, Match) else list(matches)
    if len({match.query for match in listed}) != 1:
        raise ShapeError("each query has its own fit, so plot the matches of exactly one query")
    best, chance = listed[0], listed[0]._chance
    ax = axes(ax, 6.4, 3.6)
    label = f"background ({chance.background}, {len(chance.scores):,} shapes)"
    ax.hist(chance.scores, "sqrt", density=True, color=PALE, edgecolor=GREY, label=label)

    scores = [match.score for match in listed]
    edges = np.linspace(0, min(max(*scores, float(chance.scores.max())) + 0.05, 1), 500)
    density = -np.diff(chance.p_value(edges)) / np.diff(edges)
    ax.plot((edges[1:] + edges[:-1]) / 2, density, color=BLUE, label="Gumbel fit")

    up = ax.get_xaxis_transform()
    ax.vlines(scores, 0, 0.2, color=VERMILION, transform=up, label="matches")
    note = f"{name(best.shape)}\np = {best.p_value:.2g}"
    ax.text(best.score, 0.22, note, transform=up, ha="right", color=INK, size="small", **AS_TEXT)
    ax.set(xlabel="score", ylabel="density")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, fontsize="small")
    return ax


def _tables(match: Match) -> Alignment:
    from ..descriptors import local_similarities
    from ..kernels import smith_waterman

    method, freedom = match.method, match._freedom
    if not isinstance(method, SmithWaterman):
        raise ShapeError(
            f'{method.name} has no single H matrix: compare the pair with method="smith-waterman"'
        )
    similarities = local_similarities(
        match.query, match.shape, method, mirror=freedom.mirror, rotation=freedom.rotation
    )
    circular = match.query.closed and match.shape.closed
    # An open curve may lie across a closed outline's start, so that outline goes twice round.
    copies = [1 + (shape.closed and not circular) for shape in (match.query, match.shape)]
    return smith_waterman(
        np.tile(similarities, copies),
        gap=method.gap,
        growth=method.growth,
        circular=circular,
        max_segments=len(match.segments) if copies == [1, 1] else 1,
    )
