"""`ShapeEmbedder`."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from .._embed import embed, load_projection
from ..io import Source
from ._samples import shapes_of


class ShapeEmbedder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn closed shapes into the vectors of `shapeseek.embed`. It learns nothing in `fit`.

    Parameters
    ----------
    threads
        The most threads to use. By default, one a core.
    """

    def __init__(self, *, threads: int | None = None) -> None:
        self.threads = threads

    def fit(self, X: Source, y: object = None) -> Self:
        """Do nothing: a shape's signature does not depend on the others."""
        return self

    def transform(self, X: Source) -> NDArray[np.float32]:
        """A row for each shape."""
        return embed(shapes_of(X, self.threads), threads=self.threads)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The names of the columns, for ``set_output``."""
        return np.array([f"signature{at}" for at in range(len(load_projection()))], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.requires_fit = False
        return tags
