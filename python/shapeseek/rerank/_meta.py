"""Meta-similarity (Egozi, Keller and Guterman 2010)."""

from __future__ import annotations

from typing import Literal

import numpy as np
from scipy import sparse

from .._arguments import choice
from .._similarity import Matrix, MatrixLike, blocks
from ._constants import DEPTH, META_DECAY
from ._graph import divided, with_loops
from ._sparse import Sparse, settled, stacked, strongest, work_per_row
from ._views import Views


def meta(
    similarity: MatrixLike,
    *,
    neighbours: int | None = None,
    weights: Literal["ranks", "scores"] = "ranks",
    row: int | None = None,
) -> Matrix:
    """Compare shapes by the neighbours that they share.

    Each shape is described by weights on itself and its neighbours that sum to 1, and two shapes
    score 1 - L1 / 2 of their descriptions (Egozi, Keller and Guterman 2010).

    Parameters
    ----------
    similarity
        A square matrix, dense or sparse, as described in `shapeseek.rerank`.
    neighbours
        How many other shapes describe each. By default, the number from 4 to 40 at which shapes
        most often list each other.
    weights
        ``"scores"`` weighs neighbours by their scores, as the paper does. ``"ranks"`` weighs them
        by how highly the two shapes rank each other, which is more accurate.
    row
        Work out only this shape's scores, and return them as a one-dimensional array.

    Returns
    -------
    ndarray or csr_array
        Scores from 0 to 1, dense if `similarity` is.

    Raises
    ------
    ShapeError
        If the matrix is not square or not finite.
    """
    choice("weights", weights, ("ranks", "scores"))
    views = Views({"similarity": similarity}, neighbours, row)
    (ranking,) = views.rankings
    if weights == "ranks":
        links = ranking.links(views.size, META_DECAY)
    else:
        links = ranking.weighted(ranking.scores.data * (ranking.forth < views.size))
    lists = with_loops(links)
    lists = divided(lists, lists.sum(axis=1))
    queries, listers = lists[views.rows], lists.T.tocsr()
    parts = blocks(queries.shape[0], int(work_per_row(queries, listers).max(initial=0)))
    overlaps = (settled(_overlap(queries[rows], listers)) for rows in parts)
    return views.answer(stacked(strongest(block, DEPTH * views.size) for block in overlaps))


def _overlap(queries: Sparse, listers: Sparse) -> Sparse:
    """The product of two matrices with min in place of times: for rows of sum 1, 1 - L1 / 2."""
    met = listers[queries.indices]
    shared = np.minimum(met.data, np.repeat(queries.data, np.diff(met.indptr)))
    terms = sparse.csr_array((shared, met.indices, met.indptr[queries.indptr]), shape=queries.shape)
    # A product adds up repeated columns without sorting them, as sum_duplicates would.
    sums: Sparse = terms @ sparse.eye_array(terms.shape[1], format="csr")
    return sums
