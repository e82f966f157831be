"""The parameters of global alignment."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .. import _core
from .._arguments import choice, number, whole_number
from ._pointwise import MAX_POINTS, Pointwise


@dataclass(frozen=True)
class Global(Pointwise):
    """Align two closed outlines from end to end by dynamic programming (Ling and Jacobs, 2007).

    The score is 1 less the alignment's cost over the cost of skipping every point. It is symmetric.

    Parameters
    ----------
    descriptor
        What is compared at each point: ``"sc"``, the shape context; ``"idsc"``, its inner-distance
        form; ``"mds"``, the shape context of the bending-invariant form; or ``"das"``, the
        distance across the shape.
    points
        Points on each outline, up to 2,048. Time grows with their square.
    smoothing
        The Gaussian that smooths an outline, as a share of its length.
    rings, angles
        A shape context's bins of log distance and of direction. `angles` is even.
    reach
        The middle of the last ring, in mean distances. All further points count there.
    gap
        The cost of skipping a point on either outline. A pair of points costs from 0 to 1.
    starts
        How many starting points are tried, round the best for a coarse sketch of the two shapes.
        With as many as `points` the alignment is the exact optimum, in cubic time. With fewer,
        neither outline may run ahead of the other by much over a quarter of its length.
    """

    descriptor: Literal["sc", "idsc", "mds", "das"] = "idsc"
    _: KW_ONLY
    gap: float = 0.3
    starts: int = 16

    def __post_init__(self) -> None:
        super().__post_init__()
        choice("descriptor", self.descriptor, ("sc", "idsc", "mds", "das"))
        number("gap", self.gap, 0.02, 1)
        whole_number("starts", self.starts, 1, MAX_POINTS)

    @property
    def name(self) -> str:
        return f"dp-{self.descriptor}"

    @property
    def _bins(self) -> int:
        return 1 if self.descriptor == "das" else super()._bins

    def _build(self) -> _core.Engine:
        return _core.global_engine(self)
