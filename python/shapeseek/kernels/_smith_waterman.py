"""Smith-Waterman on any matrix of similarities."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._alignment import AlignedSegment, Alignment
from .._arguments import number, whole_number
from .._errors import ShapeError
from ..methods._base import MAX_POINTS
from ._tables import checked_table

# Sums of scores and of gap costs up to this stay finite in float32.
LARGEST = 1e15


def smith_waterman(
    scores: ArrayLike, *, gap: float, growth: float, circular: bool = False, max_segments: int = 16
) -> Alignment:
    """Align two sequences locally, in float32, with a gap cost that grows along a run of gaps.

    Parameters
    ----------
    scores
        (m, n): how alike each point of the first sequence is to each of the second.
    gap, growth
        Skipping a point costs ``gap * (1 + growth) ** n`` after n gaps in a row.
    circular
        Both sequences are closed. The columns are duplicated, so the tables are (m + 1, 2 n + 1).
        A segment may cross either start, and uses no point twice.
    max_segments
        The most segments to trace back.

    Examples
    --------
    >>> found = smith_waterman([[1, -1, -1], [-1, -1, 1]], gap=0.25, growth=0)
    >>> found.score, found.segments[0].pairs.tolist()
    (1.75, [[0, 0], [1, 2]])
    """
    table = checked_table("scores", scores)
    if not (np.abs(table) <= LARGEST).all():
        raise ShapeError(f"scores must be no larger than {LARGEST:g}")
    h, p, s, segments = _core.smith_waterman_tables(
        np.ascontiguousarray(table, np.float32),
        number("gap", gap, 0, LARGEST),
        number("growth", growth, 0, LARGEST),
        bool(circular),
        whole_number("max_segments", max_segments, 0, MAX_POINTS),
    )
    traced = tuple(AlignedSegment(score, np.array(pairs, np.intp)) for score, pairs in segments)
    return Alignment(h, p, s, float(h.max()), traced, bool(circular))
