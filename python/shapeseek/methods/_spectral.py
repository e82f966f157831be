"""The parameters of Egozi, Keller and Guterman's method."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .. import _core
from .._arguments import choice, number, whole_number
from ._pointwise import MAX_POINTS, Pointwise

ASSIGNMENTS = ("ordered", "greedy", "hungarian")

# The most candidates from one side. The affinity matrix grows with the square of this.
MAX_CANDIDATES = 5 * MAX_POINTS

# The core keeps the distances in a description up to this many points.
KEPT_DISTANCES = 256


@dataclass(frozen=True)
class Spectral(Pointwise):
    """Match points so that the distances between them agree (Egozi, Keller and Guterman, 2010).

    The score is x'Ax over its value for a copy, where A holds how well every two candidate pairs
    of points agree, and x marks those chosen. It is symmetric.

    Parameters
    ----------
    descriptor
        What proposes candidates: ``"sc"``, the shape context, or ``"idsc"``, its inner-distance
        form.
    points, smoothing, rings, angles, reach
        As in `Global`.
    distance
        What the affinities compare: ``"euclidean"`` or ``"inner"``. By default, the distance that
        the descriptor is built on.
    neighbours
        Candidates for each point of either shape. Time and memory grow with their square.
    threshold
        A pair of points costs from 0 to 1, and is no candidate at this cost or more. Its entry
        in x falls from 1 to 0 as its cost rises to this.
    sigma
        Two candidates agree by ``exp(-difference ** 2 / sigma)``. More forgives more distortion.
    max_drift
        The serialization constraint: two candidates agree only if their offsets along the
        outlines differ by less than this share. 1 lifts it.
    solver
        What weighs the candidates: the leading ``"eigenvector"`` of A, or probability
        ``"marginalization"``.
    assignment
        How pairs are drawn from the weights: ``"ordered"``, ``"greedy"`` or ``"hungarian"``, as in
        `kernels.assignment`.
    """

    descriptor: Literal["sc", "idsc"] = "sc"
    _: KW_ONLY
    points: int = 112
    smoothing: float = 0.002
    angles: int = 16
    reach: float = 0.7
    distance: Literal["euclidean", "inner"] | None = None
    neighbours: int = 5
    threshold: float = 1.0
    sigma: float = 0.07
    max_drift: float = 0.18
    solver: Literal["eigenvector", "marginalization"] = "eigenvector"
    assignment: Literal["ordered", "greedy", "hungarian"] = "ordered"

    def __post_init__(self) -> None:
        super().__post_init__()
        choice("descriptor", self.descriptor, ("sc", "idsc"))
        if self.distance is not None:
            choice("distance", self.distance, ("euclidean", "inner"))
        most = min(self.points, MAX_CANDIDATES // self.points)
        whole_number("neighbours", self.neighbours, 1, most)
        number("threshold", self.threshold, 0.01, 1)
        number("sigma", self.sigma, 0.02, 10)
        number("max_drift", self.max_drift, 0, 1)
        choice("solver", self.solver, ("eigenvector", "marginalization"))
        choice("assignment", self.assignment, ASSIGNMENTS)

    @property
    def name(self) -> str:
        return f"spectral-{self.descriptor}"

    @property
    def _inner(self) -> bool:
        return self.distance == "inner" if self.distance else self.descriptor == "idsc"

    @property
    def _description_bytes(self) -> int:
        distances = 3 * self.points**2 if self.points <= KEPT_DISTANCES else 0
        return super()._description_bytes + 16 * self.points + distances

    def _build(self) -> _core.Engine:
        return _core.spectral_engine(self)
