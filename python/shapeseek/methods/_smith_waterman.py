"""The parameters of Chen, Feris and Turk's method."""

import math
from dataclasses import dataclass

from .. import _core
from .._arguments import number, whole_number
from .._errors import ShapeError
from ._base import MAX_POINTS, Method


@dataclass(frozen=True, kw_only=True)
class SmithWaterman(Method):
    """Local alignment of turning angles and distances across (Chen, Feris and Turk, 2008).

    It finds the stretches that two outlines of about the same extent share. An open curve has no
    distance across, so a pair with one is aligned by turning angle alone, in both directions.

    Parameters
    ----------
    points
        Points on each outline. Time grows with their square.
    smoothing
        The Gaussian that smooths an outline, as a share of its length. Less sees finer detail,
        and more noise.
    key_points
        Favour points of high curvature, as the paper does, in place of even spacing.
    turning
        Whether the turning angle counts. Without it this is the paper's "DAS".
    rays
        Distances across the shape at each point: 0, 1, or 3 for the paper's "DAS3".
    c_ta, c_das
        What equal turning angles, and equal distances across, earn. Unrelated points must score
        below zero on average, or alignments grow without end.
    gap, growth
        Skipping a point costs ``gap * (1 + growth) ** n`` after n gaps in a row.
    max_segments
        The most segments that a match reports.
    max_e
        Segments after the best are reported only if their E is at most this.
    """

    points: int = 100
    smoothing: float = 0.008
    key_points: bool = False
    turning: bool = True
    rays: int = 3
    c_ta: float = 0.5
    c_das: float = 0.25
    gap: float = 0.15
    growth: float = 0.3
    max_segments: int = 8
    max_e: float = 10.0

    def __post_init__(self) -> None:
        whole_number("points", self.points, 8, MAX_POINTS)
        whole_number("max_segments", self.max_segments, 1, 64)
        number("smoothing", self.smoothing, 0, 0.1)
        number("c_ta", self.c_ta, 0.001, 1)
        number("c_das", self.c_das, 0.001, 1)
        number("gap", self.gap, 0, 1000)
        number("growth", self.growth, 0, 1000)
        number("max_e", self.max_e, 1e-300, math.inf)
        if whole_number("rays", self.rays, 0, 3) == 2:
            raise ShapeError("rays must be 0, 1 or 3, not 2")
        if not self.turning and not self.rays:
            raise ShapeError("with turning=False and rays=0 there is nothing to compare")

    @property
    def name(self) -> str:
        return "smith-waterman"

    @property
    def _takes_open_curves(self) -> bool:
        return self.turning

    @property
    def _max_segment_e(self) -> float:
        return self.max_e

    @property
    def _signatures_from(self) -> float:
        return math.inf  # a signature is of the whole shape, and would lose a part that matches

    @property
    def _description_bytes(self) -> int:
        return 35 * self.points + 600

    def _build(self) -> _core.Engine:
        return _core.smith_waterman_engine(self)
