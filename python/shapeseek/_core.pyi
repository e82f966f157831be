from collections.abc import Callable, Sequence
from typing import TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from . import methods
from ._shape import Shape
from .methods._join import Join
from .methods._pointwise import Pointwise

_Floats: TypeAlias = NDArray[np.float32]
_Points: TypeAlias = NDArray[np.float64]
_Span: TypeAlias = tuple[float, float]
_Freedom: TypeAlias = tuple[bool, bool, bool]
_Running: TypeAlias = tuple[int, Callable[[int], object] | None]

__all__ = [
    "VERSION",
    "Described",
    "Engine",
    "assignment",
    "attitude_distances",
    "attitudes",
    "best_window",
    "check_outline",
    "closest_points",
    "crc32",
    "depths_inside",
    "diagonal_runs",
    "find_regions",
    "global_engine",
    "inner_distances",
    "join_clearance",
    "join_engine",
    "join_girth",
    "leading_eigenvector",
    "local_features",
    "local_similarities",
    "overlay_evidence",
    "partial_engine",
    "point_descriptors",
    "seed_misses",
    "set_simd_level",
    "signature_distances",
    "signatures",
    "simd_level",
    "simd_levels",
    "sketches",
    "smith_waterman_engine",
    "smith_waterman_tables",
    "spectral_engine",
    "trace_region",
    "turning_features",
    "whole_engine",
    "whole_view",
]

VERSION: str

@type_check_only
class _Explanation(TypedDict):
    segments: list[tuple[float, _Points, _Span, _Span]]
    perfect: float
    matrix: _Points
    angle: float
    scale: float
    mirrored: bool
    coverage: tuple[float, float]
    rms: float

@final
class Engine:
    def describe(self, shapes: Sequence[Shape], running: _Running) -> Described: ...
    def join(self, parts: Sequence[Described]) -> Described: ...
    def is_symmetric(self) -> bool: ...
    def shortlist(self, k: int, targets: int) -> int: ...
    def explain(
        self, first: Shape, second: Shape, freedom: _Freedom, floor: float
    ) -> _Explanation: ...

@final
class Described:
    def __len__(self) -> int: ...
    def take(self, rows: Sequence[int]) -> Described: ...
    def matrix(
        self,
        targets: Described | None,
        freedom: _Freedom,
        out: _Floats,
        running: _Running,
        screen: bool = False,
    ) -> None: ...

def check_outline(points: _Points, closed: bool) -> None: ...
def find_regions(
    pixels: NDArray[np.uint8 | np.uint32],
) -> tuple[NDArray[np.uintp], NDArray[np.uintp]]: ...
def trace_region(pixels: NDArray[np.uint8 | np.uint32], start: int) -> _Points: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
def set_simd_level(name: str) -> bool: ...

# The index
def attitudes(shapes: Sequence[Shape], running: _Running) -> _Floats: ...
def attitude_distances(
    table: _Floats,
    query_and_weights: tuple[list[float], list[float]],
    out: _Floats,
    running: _Running,
) -> None: ...
def signature_distances(
    table: NDArray[np.int16], query: list[int], out: _Floats, running: _Running
) -> None: ...
def sketches(shapes: Sequence[Shape], running: _Running) -> _Floats: ...
def seed_misses(table: _Floats, curve: Shape, out: _Floats, running: _Running) -> None: ...
def crc32(data: NDArray[np.uint8], start: int) -> int: ...

# Whole shapes
def whole_engine(views: Sequence[int], margin: bool) -> Engine: ...
def whole_view(shape: Shape, view: int) -> tuple[_Points, _Floats, list[float]]: ...
def signatures(
    shapes: Sequence[Shape], projection: _Floats | None, running: _Running
) -> _Floats: ...

# Joins
def join_engine(method: Join) -> Engine: ...
def join_girth(piece: Shape) -> float: ...
def join_clearance(
    method: Join, first: Shape, second: Shape, freedom: _Freedom
) -> tuple[float, float] | None: ...
def diagonal_runs(
    rows: Sequence[tuple[Sequence[int], int]], columns: Sequence[Sequence[int]], stride: int
) -> list[tuple[int, int, int]]: ...
def depths_inside(polygon: _Points, points: _Points) -> NDArray[np.float64]: ...

# Global alignment and spectral matching
def global_engine(method: methods.Global) -> Engine: ...
def spectral_engine(method: methods.Spectral) -> Engine: ...
def point_descriptors(sampling: Pointwise, shape: Shape) -> tuple[_Points, _Floats]: ...
def inner_distances(sampling: Pointwise, shape: Shape) -> list[_Points]: ...
def leading_eigenvector(affinity: _Points, tolerance: float) -> tuple[float, _Points]: ...
def assignment(weights: _Points, rule: str) -> list[list[int]]: ...

# Smith-Waterman
def smith_waterman_engine(method: methods.SmithWaterman) -> Engine: ...
def local_features(method: methods.SmithWaterman, shape: Shape) -> tuple[_Points, _Floats]: ...
def local_similarities(
    method: methods.SmithWaterman, first: Shape, second: Shape, freedom: _Freedom
) -> _Floats: ...
def smith_waterman_tables(
    scores: _Floats, gap: float, growth: float, circular: bool, max_segments: int
) -> tuple[_Floats, NDArray[np.uint8], NDArray[np.uint32], list[tuple[float, list[list[int]]]]]: ...

# Partial matching
def partial_engine(points: int, max_segments: int) -> Engine: ...
def turning_features(shape: Shape, points: int) -> tuple[_Points, _Floats, list[float]]: ...
def best_window(part: Shape, whole: Shape, points: int) -> tuple[list[float], bool] | None: ...
def overlay_evidence(part: Shape, whole: Shape, points: int) -> float: ...
def closest_points(points: _Points, shape: Shape) -> _Points: ...
