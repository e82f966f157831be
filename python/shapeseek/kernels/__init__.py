"""The algorithms under the methods, on plain arrays, and the instruction set that they run on."""

from .._alignment import AlignedSegment, Alignment
from ._partial import best_window, closest_points, overlay_evidence
from ._simd import simd_level, simd_levels, use_simd_level
from ._smith_waterman import smith_waterman
from ._spectral import assignment, leading_eigenvector

__all__ = [
    "AlignedSegment",
    "Alignment",
    "assignment",
    "best_window",
    "closest_points",
    "leading_eigenvector",
    "overlay_evidence",
    "simd_level",
    "simd_levels",
    "smith_waterman",
    "use_simd_level",
]
