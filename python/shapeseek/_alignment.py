"""What a Smith-Waterman kernel returns: the core's and the reference's alike."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class AlignedSegment:
    """A high-scoring segment pair: its raw `score`, and its matched (row, column) `pairs`."""

    score: float
    pairs: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Alignment:
    """The paper's tables, before any masking, each with a zero first row and column.

    Attributes
    ----------
    H
        The best score of an alignment that ends at each cell.
    P
        The step taken into each cell: 0 none, 1 diagonal, 2 from above, 3 from the left.
    S
        The length of the run of gaps that ends at each cell.
    score
        The largest of `H`.
    segments
        The best alignments that share no point, best first.
    circular
        Whether the columns of the tables go twice round the second sequence.
    """

    H: NDArray[np.floating[Any]]
    P: NDArray[np.integer[Any]]
    S: NDArray[np.integer[Any]]
    score: float
    segments: tuple[AlignedSegment, ...]
    circular: bool
