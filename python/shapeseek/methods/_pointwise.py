"""The parameters that global alignment and spectral matching share."""

from dataclasses import dataclass

from .._arguments import number, whole_number
from .._errors import ShapeError
from ._base import Method

# One pair cannot be interrupted, and at this many points takes up to about a second.
MAX_POINTS = 2048


@dataclass(frozen=True, kw_only=True)
class Pointwise(Method):
    """A method that compares a descriptor at each of some evenly spaced points."""

    points: int = 100
    smoothing: float = 0.001
    rings: int = 5
    angles: int = 12
    reach: float = 2.0

    def __post_init__(self) -> None:
        whole_number("points", self.points, 8, MAX_POINTS)
        number("smoothing", self.smoothing, 0, 0.1)
        number("reach", self.reach, 0.25, 4)
        whole_number("rings", self.rings, 2, 16)
        if whole_number("angles", self.angles, 2, 32) % 2:
            raise ShapeError(f"angles must be even, not {self.angles}")

    @property
    def _description_bytes(self) -> int:
        """Two bytes a bin and a few numbers, at each point and at those of the sketch."""
        return 2_000 + (self.points + 40) * (2 * self._bins + 16)

    @property
    def _bins(self) -> int:
        return self.rings * self.angles
