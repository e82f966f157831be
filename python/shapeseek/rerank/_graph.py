"""Neighbour graphs, weighted by how highly the two ends of a link rank each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._constants import DEPTH, FEWEST_NEIGHBOURS, MOST_NEIGHBOURS
from ._sparse import Sparse, padded, refilled, row_numbers

UNLISTED = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Ranking:
    """Each shape's best others.

    Attributes
    ----------
    scores
        Their scores, with nothing on the diagonal.
    forth
        For each stored score, the rank of its column in its row, from 1. Ties share the best rank.
    back
        The rank of its row in its column's own list, or `UNLISTED`.
    """

    scores: Sparse
    forth: NDArray[np.int32]
    back: NDArray[np.int32]

    @classmethod
    def of(cls, scores: Sparse) -> Ranking:
        """Rank the rows of `scores`, which are positive."""
        scores = scores.sorted_indices()
        values, stored = padded(scores)
        order = np.argsort(-values, axis=1)
        drops = np.diff(np.take_along_axis(values, order, axis=1), prepend=-1) != 0
        places = np.arange(1, values.shape[1] + 1, dtype=np.int32)
        ranks = np.empty(values.shape, np.int32)
        np.put_along_axis(ranks, order, np.maximum.accumulate(drops * places, axis=1), axis=1)
        forth = ranks[stored]
        back = np.zeros_like(forth)
        if scores.nnz:
            back = np.asarray(refilled(scores, forth)[scores.indices, row_numbers(scores)])
        return cls(scores, forth, np.where(back > 0, back, UNLISTED))

    def weighted(self, weights: NDArray[Any]) -> Sparse:
        """A graph with one weight for each stored score, and no link where that is 0."""
        graph = refilled(self.scores, weights).copy()
        graph.eliminate_zeros()
        return graph

    def links(self, size: int, decay: float) -> Sparse:
        """Links from each shape to those it ranks under `size`: exp(-mean rank / (decay size)).

        A hub is in many lists but has few of those shapes in its own, so its links are weak.
        """
        ranks = self.forth + np.minimum(self.back, DEPTH * size)
        return self.weighted(np.exp(ranks / (-2 * decay * size)) * (self.forth < size))


def natural_neighbours(rankings: Sequence[Ranking]) -> int:
    """The number of neighbours at which the most links are mutual, beyond chance.

    Lists agree best when each holds its shape's whole class and no more, so this finds the size
    of the classes where there are any.
    """
    count = rankings[0].scores.shape[0]
    choices = np.arange(FEWEST_NEIGHBOURS, MOST_NEIGHBOURS + 1)

    def within(ranks: NDArray[np.int32]) -> NDArray[np.intp]:
        tally = np.bincount(ranks[ranks <= MOST_NEIGHBOURS], minlength=MOST_NEIGHBOURS + 1)
        return tally.cumsum()[choices]

    mutual = sum(within(np.maximum(ranking.forth, ranking.back)) for ranking in rankings)
    links = sum(within(ranking.forth) for ranking in rankings)
    # Ties give more links than places, and short lists fewer; neither is agreement.
    places = np.maximum(links, choices * max(count, 1) * len(rankings))
    return int(choices[np.argmax(mutual / places - choices / max(count - 1, 1))])


def with_loops(graph: Sparse) -> Sparse:
    """`graph`, with a link of weight 1 from each shape to itself."""
    return graph + sparse.eye_array(graph.shape[0], format="csr")


def divided(graph: Sparse, rows: NDArray[Any], columns: NDArray[Any] | None = None) -> Sparse:
    """Each entry over its row's divisor, and over its column's if given."""
    values = graph.data / np.repeat(rows, np.diff(graph.indptr))
    return refilled(graph, values if columns is None else values / columns[graph.indices])
