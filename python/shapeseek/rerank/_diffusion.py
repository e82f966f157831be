"""Diffusion over the fused neighbour graphs of one or more views."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from scipy import sparse

from .._similarity import Matrix, MatrixLike
from ._constants import DEPTH, DIFFUSION_ROUNDS, DIRECT_SHARE
from ._graph import Ranking, divided, with_loops
from ._sparse import Sparse, product
from ._views import View, Views


def diffusion(
    similarity: MatrixLike | Sequence[MatrixLike],
    *,
    neighbours: int | None = None,
    row: int | None = None,
) -> Matrix:
    """Compare shapes by where random walks from them end. The most accurate re-ranker.

    Each view is diffused alone, then the views' graphs are joined and diffused together. Every
    round builds its graph anew from the ranking that the last one gave. Views that fail on
    different shapes gain more here than from averaging their scores.

    Parameters
    ----------
    similarity
        A square matrix, dense or sparse, as described in `shapeseek.rerank`; or a list of them,
        one for each view of the same shapes.
    neighbours
        How many other shapes each is linked to. By default, the number from 4 to 40 at which
        shapes most often list each other.
    row
        Return only this shape's scores, as a one-dimensional array.

    Returns
    -------
    ndarray or csr_array
        Scores from 0 to 1, dense if any view is.

    Raises
    ------
    ShapeError
        If a matrix is not square or not finite, or the views differ in size.
    """
    views = Views(_named(similarity), neighbours, row)
    size = views.size
    alone, together, last = DIFFUSION_ROUNDS
    rankings = [_ranked(_diffuse([ranking], size, *alone), size) for ranking in views.rankings]
    joined = _diffuse(rankings, size, *together)
    smoothed = _diffuse([_ranked(joined, size)], size, *last, rows=views.rows)
    # The last round forgets the weak links that are all an outlier has to its class. The round
    # before still has them, and the root lifts them over the plain ranks.
    diffused = _mean([joined[views.rows], smoothed]).sqrt()
    direct = _mean([each.weighted(1 / (1 + each.forth))[views.rows] for each in views.rankings])
    return views.answer((1 - DIRECT_SHARE) * diffused + DIRECT_SHARE * direct)


def _diffuse(
    rankings: Sequence[Ranking], size: int, decay: float, squarings: int, rows: slice = slice(None)
) -> Sparse:
    """The cosines between the spreads of walks from each two shapes."""
    # The root mean square lets one view that is sure of a link outweigh others that miss it.
    graph = _mean([ranking.links(size, decay).power(2) for ranking in rankings]).sqrt()
    graph = with_loops(_mean([graph, graph.T.tocsr()]))
    root_degrees = np.sqrt(graph.sum(axis=1))
    walks = divided(graph, root_degrees, root_degrees)
    for _ in range(squarings - 1):
        walks = product(walks, walks.T.tocsr(), DEPTH * size)
    walks = walks.astype(np.float64)
    walks = divided(walks, np.sqrt(walks.power(2).sum(axis=1)))
    return product(walks[rows], walks.T.tocsr(), DEPTH * size)


def _ranked(scores: Sparse, size: int) -> Ranking:
    return Ranking.of(View(scores).best(DEPTH * size))


def _mean(graphs: Sequence[Sparse]) -> Sparse:
    return reduce(add, graphs) * (1 / len(graphs))


def _named(similarity: Any) -> dict[str, MatrixLike]:
    """The one matrix or each of several, under the name that an error should give it."""
    listed = isinstance(similarity, Sequence) or getattr(similarity, "ndim", 0) == 3
    if listed and len(similarity) and _is_matrix(similarity[0]):
        return {f"view {number}": view for number, view in enumerate(similarity)}
    return {"similarity": similarity}


def _is_matrix(item: Any) -> bool:
    return (
        sparse.issparse(item) or np.asarray(item[:1] if isinstance(item, list) else item).ndim > 1
    )
