"""What the methods see of a shape, as arrays with a row for each sampled point."""

from ._local import LocalFeatures, local_features, local_similarities

__all__ = [
    "LocalFeatures",
    "local_features",
    "local_similarities",
]
