"""`evaluate`: the retrieval measures of the shape literature."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ._errors import ShapeError
from ._similarity import MatrixLike, blocks, checked, dense_rows


@dataclass(frozen=True, slots=True)
class Evaluation:
    """How well a similarity matrix retrieves classes. Shares run from 0 to 1.

    Each shape is a query in turn, and c is the size of its class.

    Attributes
    ----------
    bullseye
        The mean share of a query's class that is among its best 2c, the query included.
    hits
        For each rank from 1 to c - 1, without the query, how many queries have a shape of their
        class there. A query counts only at the ranks below its own c.
    nearest_neighbour
        The share of queries whose best other shape has their class.
    mean_average_precision
        The precision at the rank of each other shape of the class, averaged for each query and
        then over the queries that are not alone in their class.
    """

    bullseye: float
    hits: tuple[int, ...]
    nearest_neighbour: float
    mean_average_precision: float


def evaluate(similarity: MatrixLike, labels: Iterable[Hashable]) -> Evaluation:
    """Score a similarity matrix against known classes.

    Ties are broken by a fixed shuffle, so a collection sorted by class gains nothing from them.

    Parameters
    ----------
    similarity
        Square, with a row for each query; higher is more alike. The pairs that a sparse matrix
        leaves out rank last.
    labels
        Each shape's class.

    Raises
    ------
    ShapeError
        If the matrix is not square or not finite, if there is not one label a row, or if no two
        shapes share a label.

    Examples
    --------
    >>> similarity = [[1, 0.9, 0.2], [0.9, 1, 0.95], [0.2, 0.95, 1]]
    >>> evaluate(similarity, ["key", "key", "fish"]).hits
    (1,)
    """
    if isinstance(labels, Mapping):
        raise ShapeError("labels must be a list, with the class of each row in turn")
    matrix = checked(similarity)
    count = matrix.shape[0]
    numbers: dict[Hashable, int] = {}
    try:
        classes = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    except TypeError as error:
        raise ShapeError(f"labels must be a flat sequence of names or numbers ({error})") from None
    if len(classes) != count:
        raise ShapeError(f"there are {len(classes)} labels for {count} shapes")
    if len(numbers) == count:
        raise ShapeError("no two shapes share a label, so there is nothing to retrieve")
    sizes = np.bincount(classes)[classes]

    shuffle = np.random.default_rng(0).permutation(count)
    bullseye = precision = 0.0
    hits = np.zeros(sizes.max() - 1, dtype=np.int64)
    for rows in blocks(count, count):
        ranked = shuffle[np.argsort(-dense_rows(matrix, rows)[:, shuffle], axis=1, kind="stable")]
        size = sizes[rows, None]
        same = classes[ranked] == classes[rows, None]
        bullseye += np.sum((same & (np.arange(count) < 2 * size)) / size)

        others = same[ranked != np.arange(count)[rows, None]].reshape(-1, count - 1)
        ranks = np.arange(1, count)
        hits += (others & (ranks < size))[:, : len(hits)].sum(axis=0)
        precision += np.sum(others * others.cumsum(axis=1) / ranks / np.maximum(size - 1, 1))
    return Evaluation(
        bullseye=float(bullseye / count),
        hits=tuple(hits.tolist()),
        nearest_neighbour=float(hits[0] / count),
        mean_average_precision=float(precision / np.count_nonzero(sizes > 1)),
    )
