"""scikit-learn estimators whose samples are shapes. They need the ``sklearn`` extra.

`X` is a list of shapes, or of anything that `read` turns into one: paths, masks, point arrays.

Examples
--------
>>> from shapeseek import datasets
>>> shapes = datasets.catalogue(20)
>>> model = ShapeClassifier().fit(shapes, [shape.meta["kind"] for shape in shapes])
>>> model.predict([datasets.key(99), datasets.fish(99)]).tolist()
['key', 'fish']
"""

from .._extras import require

require("sklearn", extra="sklearn")

from ._classifier import ShapeClassifier  # noqa: E402
from ._embedder import ShapeEmbedder  # noqa: E402

__all__ = ["ShapeClassifier", "ShapeEmbedder"]
