"""The two halves of spectral matching, on any matrix."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._arguments import choice, number
from .._errors import ShapeError
from ..methods._spectral import ASSIGNMENTS, MAX_CANDIDATES
from ._tables import checked_table

# An entry may differ from its twin by this share of the largest: more than float32's rounding.
ASYMMETRY = 1e-5

# An assignment cannot be interrupted, and on a dense matrix of this side takes about a second.
MAX_SIDE = 1024


def leading_eigenvector(
    affinity: ArrayLike, *, tolerance: float = 1e-12
) -> tuple[float, NDArray[np.float64]]:
    """The largest eigenvalue of an affinity matrix, and its eigenvector, by the Lanczos method.

    Parameters
    ----------
    affinity
        Square and symmetric, with no negative entry.
    tolerance
        The search ends once ``|A x - value x|`` is at most this times the value.

    Returns
    -------
    value : float
    vector : ndarray
        Of length 1, with no negative entry. Where several share the largest value, as in a zero
        matrix, it is the one nearest to all ones.

    Examples
    --------
    >>> value, vector = leading_eigenvector([[0, 3, 4], [3, 0, 0], [4, 0, 0]])
    >>> round(value, 9), (vector / vector[0]).round(9).tolist()
    (5.0, [1.0, 0.6, 0.8])
    """
    matrix = checked_table("affinity", affinity, 2 * MAX_CANDIDATES)
    if matrix.shape[0] != matrix.shape[1]:
        raise ShapeError(f"affinity must be square, not {matrix.shape}")
    if matrix.min() < 0:
        raise ShapeError(f"affinity must have no negative entry, and has {matrix.min():g}")
    largest = float(matrix.max()) or 1.0
    matrix = matrix / largest
    skew = matrix.T - matrix
    if skew.max() > ASYMMETRY:
        raise ShapeError("affinity must be symmetric")
    skew /= 2
    matrix += skew
    value, vector = _core.leading_eigenvector(matrix, number("tolerance", tolerance, 1e-14, 1))
    return value * largest, np.abs(vector)


def assignment(
    weights: ArrayLike, rule: Literal["hungarian", "greedy", "ordered"] = "hungarian"
) -> NDArray[np.intp]:
    """Pair rows with columns, each at most once, so that the pairs' weights add up to much.

    Parameters
    ----------
    weights
        (m, n), up to 1,024 a side. A pair of weight 0 or less is never chosen.
    rule
        ``"hungarian"`` finds the largest total. ``"greedy"`` takes the heaviest free pair, again
        and again. ``"ordered"`` finds the largest total that holds the heaviest pair and keeps
        the cyclic order of both rows and columns.

    Returns
    -------
    ndarray
        (k, 2): a row and its column, in the order of the rows.

    Examples
    --------
    >>> weights = [[3, 2], [2, 0]]
    >>> assignment(weights).tolist(), assignment(weights, "greedy").tolist()
    ([[0, 1], [1, 0]], [[0, 0]])
    """
    table = np.maximum(checked_table("weights", weights, MAX_SIDE), 0)
    # By a power of two, which keeps sums finite and changes no digit.
    table = np.ldexp(table, -np.frexp(table.max())[1])
    pairs = _core.assignment(table, choice("rule", rule, ASSIGNMENTS))
    return np.array(pairs, np.intp).reshape(-1, 2)
