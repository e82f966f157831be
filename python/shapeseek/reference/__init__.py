"""Plain Python twins of the kernels and the methods, to read beside the papers and to cross-check.

They work in float64, and are thousands of times slower than the core. They import no native code,
and reach it only through `read`, to check their input.

Examples
--------
>>> import shapeseek as ss
>>> a, b, method = ss.datasets.hand(0), ss.datasets.hand(1), ss.methods.SmithWaterman(points=40)
>>> abs(ss.reference.match(a, b, method).score - ss.match(a, b, method).score) < 1e-3
True
"""

from .alignment import smith_waterman
from .chen import local_features
from .egozi import assignment, leading_eigenvector
from .joining import depths_inside, diagonal_runs
from .ling import inner_distances, shape_contexts
from .matching import match
from .partial import best_window, closest_points, overlay_evidence, turning_features
from .rerank import diffusion, meta, transduction
from .views import whole_view
from .whole import embed

__all__ = [
    "assignment",
    "best_window",
    "closest_points",
    "depths_inside",
    "diagonal_runs",
    "diffusion",
    "embed",
    "inner_distances",
    "leading_eigenvector",
    "local_features",
    "match",
    "meta",
    "overlay_evidence",
    "shape_contexts",
    "smith_waterman",
    "transduction",
    "turning_features",
    "whole_view",
]
