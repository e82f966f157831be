"""Better similarities from the structure of a collection: like shapes have like neighbours.

Each function takes a square similarity matrix, dense or SciPy sparse, with a row for each query
and higher meaning more alike. It need not be symmetric. The diagonal is ignored, and so are scores
of 0 (or, if some are negative, the lowest). Neighbours are weighed by rank, not by score, so the
matrices of different methods need no rescaling.

Each returns new scores from 0 to 1 with 1 on the diagonal, dense if the input was. Pairs that the
neighbourhoods do not tell apart keep their plain order. The order of the collection has no
effect. Besides a dense result, memory is in proportion to shapes times neighbours.

Examples
--------
Shape 2 is nearer to 3 than to 0, but it belongs to the chain 0, 1, 2:

>>> import numpy as np
>>> from shapeseek import rerank
>>> places = np.array([0, 2, 4, 7, 7.5, 8])
>>> similarity = np.exp(-abs(places[:, None] - places))
>>> np.argsort(-similarity[2])[:3].tolist()
[2, 1, 3]
>>> np.argsort(-rerank.diffusion(similarity, neighbours=2, row=2))[:3].tolist()
[2, 1, 0]
"""

from ._diffusion import diffusion
from ._meta import meta
from ._transduction import transduction

__all__ = ["diffusion", "meta", "transduction"]
