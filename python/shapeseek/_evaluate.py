"""`evaluate`: the retrieval measures of the shape literature."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import ShapeError
from ._similarity import MatrixLike, checked

Places: TypeAlias = NDArray[np.intp]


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
        If the matrix is not square or not finite, if a row has not exactly one label, or if no two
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
    for label, number in numbers.items():
        # Otherwise the shapes whose cells in a table were empty would make up a class.
        if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>"):
            raise ShapeError(f"row {np.argmax(classes == number)} has no label, only {label}")
    if len(classes) != count:
        raise ShapeError(f"there are {len(classes)} labels for {count} shapes")
    if len(numbers) == count:
        raise ShapeError("no two shapes share a label, so there is nothing to retrieve")
    shuffle = np.random.default_rng(0).permutation(count)
    places, sizes = shuffle.argsort(), np.bincount(classes)
    members = np.split(places[classes.argsort()], sizes.cumsum()[:-1])

    bullseye = precision = 0.0
    hits = np.zeros(sizes.max() - 1, dtype=np.int64)
    for query, label in enumerate(classes.tolist()):
        relatives, size = members[label], len(members[label])
        if isinstance(matrix, np.ndarray):
            ranks = _ranks(matrix[query].take(shuffle), relatives)
        else:
            stored = slice(*matrix.indptr[query : query + 2])
            ranks = _sparse_ranks(matrix.data[stored], places[matrix.indices[stored]], relatives)
        bullseye += np.count_nonzero(ranks < 2 * size) / size
        own = ranks[relatives == places[query]]
        others = np.sort((ranks - (ranks > own))[ranks != own])
        hits[others[others < size - 1]] += 1
        precision += np.sum(np.arange(1, size) / (others + 1)) / max(size - 1, 1)
    return Evaluation(
        bullseye=float(bullseye / count),
        hits=tuple(hits.tolist()),
        nearest_neighbour=float(hits[0] / count),
        mean_average_precision=float(precision / sizes[sizes > 1].sum()),
    )


def _ranks(scores: NDArray[Any], wanted: Places) -> Places:
    """The ranks, from 0, of the scores at some places. Of equal scores the earlier wins."""
    # Sorting values is ten times as fast as a stable sort of their places, which only ties need.
    rising, own = np.sort(scores), scores[wanted]
    at_most = rising.searchsorted(own, "right")
    if (at_most - rising.searchsorted(own) == 1).all():
        return len(scores) - at_most
    return np.argsort(-scores.astype(np.float64), kind="stable").argsort()[wanted]


def _sparse_ranks(scores: NDArray[Any], listed: Places, wanted: Places) -> Places:
    """The same, for scores at the `listed` places only. The other places follow, in order."""
    order = listed.argsort()
    listed, scores = listed[order], scores[order]
    before = listed.searchsorted(wanted)
    found = before < listed.searchsorted(wanted, "right")
    ranks = len(listed) + wanted - before
    ranks[found] = _ranks(scores, before[found])
    return ranks
