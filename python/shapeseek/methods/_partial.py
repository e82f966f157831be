"""The parameters of the method for open, broken and hidden outlines."""

import math
from dataclasses import dataclass

from .. import _core
from .._arguments import whole_number
from ._base import Method

# The core takes a multiple of this many points.
GRAIN = 16

# Beyond this, float32 sums along an outline no longer resolve a step.
MOST_POINTS = 512

# A point of the part stands for 8 stored points of 12 bytes, and has a weight.
BYTES_A_POINT = 100


@dataclass(frozen=True, kw_only=True)
class Partial(Method):
    """Finds one outline, or what shows of it, in another at unknown scale.

    Either shape may be open, and either may be the part. An exact part scores 1, and a straight
    line scores 0 against everything. Between two closed outlines the score is how well the second
    explains the first, so it is not symmetric.

    Parameters
    ----------
    points
        The resolution: points on the part, rounded up to a multiple of 16. More sees smaller
        notches, and finds a fragment that is as little as ``6 / points`` of its source. Time grows
        up to their square.
    max_segments
        The most segments that a match reports.
    """

    points: int = 64
    max_segments: int = 8

    def __post_init__(self) -> None:
        whole_number("points", self.points, 32, MOST_POINTS)
        whole_number("max_segments", self.max_segments, 1, 64)

    @property
    def name(self) -> str:
        return "partial"

    @property
    def _discounts_size(self) -> bool:
        return False

    @property
    def _takes_open_curves(self) -> bool:
        return True

    @property
    def _signatures_from(self) -> float:
        """Never: a signature of a whole outline says nothing about its parts."""
        return math.inf

    @property
    def _sketches_from(self) -> float:
        """Never above the default resolution, which sketches cannot follow."""
        return 5_000 if self.points <= Partial.points else math.inf

    @property
    def _description_bytes(self) -> int:
        return BYTES_A_POINT * self.points

    @property
    def _points(self) -> int:
        return math.ceil(self.points / GRAIN) * GRAIN

    def _build(self) -> _core.Engine:
        return _core.partial_engine(self._points, self.max_segments)
