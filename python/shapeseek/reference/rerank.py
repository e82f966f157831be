"""Dense twins of `shapeseek.rerank`, for scores from 0 to 1. They hold several n x n arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..rerank import _constants as tuned

Array = NDArray[Any]


def meta(
    similarity: ArrayLike,
    *,
    neighbours: int | None = None,
    weights: Literal["ranks", "scores"] = "ranks",
    row: int | None = None,
) -> Array:
    """1 - L1 / 2 between the shapes' weighted lists of neighbours."""
    plain = _off_diagonal(similarity)
    size = _size([plain], neighbours)
    ranks = _ranks(plain, tuned.DEPTH * size)
    links = _links(ranks, size, tuned.META_DECAY) if weights == "ranks" else plain * (ranks < size)
    lists = links + np.eye(len(plain))
    lists /= lists.sum(axis=1, keepdims=True)
    scores = np.array([1 - np.abs(lists - own).sum(axis=1) / 2 for own in lists])
    return _answer(_shortened(scores, size), plain, row)


def transduction(
    similarity: ArrayLike, *, neighbours: int | None = None, row: int | None = None
) -> Array:
    """Each shape takes the mean label of its neighbours, over and over; the query keeps 1."""
    plain = _off_diagonal(similarity)
    size = _size([plain], neighbours)
    links = _links(_ranks(plain, tuned.DEPTH * size), size, tuned.TRANSDUCTION_DECAY)
    links = links + links.T
    steps = links / np.maximum(links.sum(axis=1, keepdims=True), 1e-300)
    labels = np.eye(len(plain))
    for _ in range(tuned.TRANSDUCTION_STEPS):
        labels = _shortened(labels @ steps.T, size)
        np.fill_diagonal(labels, 1)
    return _answer(labels, plain, row)


def diffusion(
    similarity: ArrayLike, *, neighbours: int | None = None, row: int | None = None
) -> Array:
    """Rounds of: link by rank, spread a walk from each shape, and rank by the walks' cosines."""
    plains = [_off_diagonal(view) for view in np.array(similarity, ndmin=3)]
    size = _size(plains, neighbours)

    def diffuse(views: Sequence[Array], decay: float, squarings: int) -> Array:
        links = [_links(_ranks(view, tuned.DEPTH * size), size, decay) for view in views]
        graph = np.sqrt(np.mean(np.square(links), axis=0))
        graph = (graph + graph.T) / 2 + np.eye(len(graph))
        walks = graph / np.sqrt(np.outer(graph.sum(axis=1), graph.sum(axis=1)))
        for _ in range(squarings - 1):
            walks = _shortened(walks @ walks.T, size)
        walks /= np.maximum(np.linalg.norm(walks, axis=1, keepdims=True), 1e-300)
        return _off_diagonal(_shortened(walks @ walks.T, size))

    alone, together, last = tuned.DIFFUSION_ROUNDS
    joined = diffuse([diffuse([plain], *alone) for plain in plains], *together)
    diffused = np.sqrt((joined + diffuse([joined], *last)) / 2)
    direct = np.mean([1 / (1 + _ranks(plain, tuned.DEPTH * size)) for plain in plains], axis=0)
    scores = (1 - tuned.DIRECT_SHARE) * diffused + tuned.DIRECT_SHARE * direct
    return _answer(scores, np.mean(plains, axis=0), row)


def _off_diagonal(similarity: ArrayLike) -> Array:
    scores = np.array(similarity, dtype=np.float64)
    np.fill_diagonal(scores, 0)
    return scores


def _ranks(scores: Array, keep: int) -> Array:
    """Ranks from 1, ties sharing the best; infinite for 0 and for ties that reach past `keep`."""
    ranks = np.full(scores.shape, np.inf)
    for (i, j), score in np.ndenumerate(scores):
        if score > 0 and np.sum(scores[i] >= score) <= keep:
            ranks[i, j] = 1 + np.sum(scores[i] > score)
    return ranks


def _shortened(scores: Array, size: int) -> Array:
    """Each row's best few, in the precision at which sums count as tied."""
    rounded = scores.astype(np.float32).astype(np.float64)
    return np.where(np.isfinite(_ranks(rounded, tuned.DEPTH * size)), rounded, 0)


def _links(ranks: Array, size: int, decay: float) -> Array:
    mean_rank = (ranks + np.minimum(ranks.T, tuned.DEPTH * size)) / 2
    return np.where(ranks < size, np.exp(-mean_rank / (decay * size)), 0)


def _size(plains: Sequence[Array], neighbours: int | None) -> int:
    """One more than `neighbours`, or than the number at which most links are mutual."""
    if neighbours is not None:
        return neighbours + 1
    ranks = np.array([_ranks(plain, 2 * tuned.MOST_NEIGHBOURS) for plain in plains])
    views, count, _ = ranks.shape

    def agreement(k: int) -> float:
        linked = ranks <= k
        mutual = np.sum(linked & linked.transpose(0, 2, 1))
        return float(mutual / max(linked.sum(), k * count * views) - k / max(count - 1, 1))

    return 1 + max(range(tuned.FEWEST_NEIGHBOURS, tuned.MOST_NEIGHBOURS + 1), key=agreement)


def _answer(scores: Array, plain: Array, row: int | None) -> Array:
    result = (1 - tuned.PLAIN_SHARE) * scores + tuned.PLAIN_SHARE * plain
    np.fill_diagonal(result, 1)
    return result if row is None else result[row]
