"""The algorithms under the methods, on plain arrays, and the instruction set that they run on."""

from .._alignment import AlignedSegment, Alignment
from ._simd import simd_level, simd_levels, use_simd_level
from ._smith_waterman import smith_waterman
from ._spectral import assignment, leading_eigenvector

__all__ = [
    "AlignedSegment",
    "Alignment",
    "assignment",
    "leading_eigenvector",
    "simd_level",
    "simd_levels",
    "smith_waterman",
    "use_simd_level",
]
