"""scikit-learn estimators whose samples are shapes. They need the ``sklearn`` extra.

`X` is a list of shapes, or of anything that `read` turns into one: paths, masks, point arrays.

Examples
--------
>>> from shapeseek import datasets
>>> from shapeseek.sklearn import ShapeClassifier
>>> shapes = datasets.catalogue(20)
>>> model = ShapeClassifier().fit(shapes, [shape.meta["kind"] for shape in shapes])
>>> model.predict([datasets.key(99), datasets.fish(99)]).tolist()
['key', 'fish']
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .._extras import require

if TYPE_CHECKING:
    from ._classifier import ShapeClassifier
    from ._embedder import ShapeEmbedder

__all__ = ["ShapeClassifier", "ShapeEmbedder"]

# Loaded on first use, so that help(shapeseek) and completion work without scikit-learn.
_HOMES = {"ShapeClassifier": "._classifier", "ShapeEmbedder": "._embedder"}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require("sklearn", extra="sklearn")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__():
        return __all__
