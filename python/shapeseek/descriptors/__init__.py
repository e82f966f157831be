"""What the methods see of a shape, as arrays with a row for each sampled point."""

from ._contexts import InnerDistances, ShapeContexts, inner_distances, shape_contexts
from ._local import LocalFeatures, local_features, local_similarities
from ._turning import TurningFeatures, turning_features
from ._views import WholeView, whole_view

__all__ = [
    "InnerDistances",
    "LocalFeatures",
    "ShapeContexts",
    "TurningFeatures",
    "WholeView",
    "inner_distances",
    "local_features",
    "local_similarities",
    "shape_contexts",
    "turning_features",
    "whole_view",
]
