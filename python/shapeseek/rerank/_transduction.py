"""Graph transduction (Bai, Yang, Latecki, Liu and Tu 2010)."""

from __future__ import annotations

from scipy import sparse

from .._similarity import Matrix, MatrixLike
from ._constants import DEPTH, TRANSDUCTION_DECAY, TRANSDUCTION_STEPS
from ._graph import divided
from ._sparse import product
from ._views import Views


def transduction(
    similarity: MatrixLike, *, neighbours: int | None = None, row: int | None = None
) -> Matrix:
    """Spread each query's label over the neighbour graph, holding the query at 1.

    A shape's score is the chance that a short random walk from it meets the query (Bai, Yang,
    Latecki, Liu and Tu 2010), so the result is not symmetric.

    Parameters
    ----------
    similarity
        A square matrix, dense or sparse, as described in `shapeseek.rerank`.
    neighbours
        How many other shapes each is linked to. By default, the number from 4 to 40 at which
        shapes most often list each other.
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
    views = Views({"similarity": similarity}, neighbours, row)
    links = views.rankings[0].links(views.size, TRANSDUCTION_DECAY)
    links = links + links.T
    arrivals = divided(links, links.sum(axis=1)).T.tocsr()
    labels = held = sparse.eye_array(views.count, format="csr")[views.rows]
    for _ in range(TRANSDUCTION_STEPS):
        labels = product(labels, arrivals, DEPTH * views.size).maximum(held)
    return views.answer(labels)
