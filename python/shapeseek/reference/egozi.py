"""Egozi, Keller and Guterman, "Improving Shape Retrieval by Spectral Matching and Meta Similarity".

The core holds its affinities in bytes and stops its solver early, so where two candidates nearly
tie it may choose the other, and score a little differently.
"""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

import shapeseek as ss

from .ling import costs, inner_paths, over_mean, sampled
from .outlines import Flip, Outline, Points, Reals, size_factor


def leading_eigenvector(affinity: ArrayLike, *, tolerance: float = 1e-12) -> tuple[float, Reals]:
    """Power iteration, shifted so that no negative eigenvalue rivals the largest.

    Each round squares the matrix, and so doubles the number of steps taken.
    """
    matrix = np.asarray(affinity, float)
    power = matrix / (matrix.max() or 1) + np.eye(len(matrix))
    for _ in range(64):
        vector = power.sum(axis=1) / np.linalg.norm(power.sum(axis=1))
        value = float(vector @ matrix @ vector)
        if np.linalg.norm(matrix @ vector - value * vector) <= tolerance * value:
            break
        power = power @ power
        power /= power.max()
    return value, vector


def _greedy(weights: Reals) -> list[tuple[int, int]]:
    left, pairs = weights.copy(), []
    while left.max() > 0:
        row, column = divmod(int(left.argmax()), left.shape[1])
        pairs.append((row, column))
        left[row] = left[:, column] = 0
    return pairs


def _hungarian(weights: Reals) -> list[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment

    return list(zip(*linear_sum_assignment(weights, maximize=True), strict=True))


def _ordered(weights: Reals) -> list[tuple[int, int]]:
    (m, n), (top, left) = weights.shape, divmod(int(weights.argmax()), weights.shape[1])
    turned, best = np.roll(weights, (-top, -left), (0, 1)), np.zeros((m, n))
    for i in range(1, m):
        for j in range(1, n):
            best[i, j] = max(best[i - 1, j - 1] + turned[i, j], best[i - 1, j], best[i, j - 1])
    i, j, pairs = m - 1, n - 1, [(top, left)]
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            pairs.append(((top + i) % m, (left + j) % n))
            i, j = i - 1, j - 1
    return pairs


def assignment(
    weights: ArrayLike, rule: Literal["hungarian", "greedy", "ordered"] = "hungarian"
) -> NDArray[np.intp]:
    """The twin of `shapeseek.kernels.assignment`."""
    table = np.asarray(weights, float).clip(0)
    pairs = {"greedy": _greedy, "hungarian": _hungarian, "ordered": _ordered}[rule](table)
    return np.array(sorted(pair for pair in pairs if table[pair] > 0), np.intp).reshape(-1, 2)


def candidates(cost: Reals, method: ss.methods.Spectral) -> NDArray[np.intp]:
    """Slide 11, from both sides: each point's nearest descriptors, if under the threshold."""
    ranks = [cost.argsort(axis, kind="stable").argsort(axis) for axis in (0, 1)]
    return np.argwhere((np.minimum(*ranks) < method.neighbours) & (cost < method.threshold))


def affinities(
    pairs: NDArray[np.intp], distances: list[Reals], method: ss.methods.Spectral
) -> Reals:
    """Slides 15 to 18: how well every two pairs agree."""
    (rows, columns), n = pairs.T, method.points
    difference = distances[0][np.ix_(rows, rows)] - distances[1][np.ix_(columns, columns)]
    drift = np.subtract.outer(columns - rows, columns - rows) % n
    serial = np.minimum(drift, n - drift) < max(1, int(method.max_drift * n + 0.5))
    distinct = np.not_equal.outer(rows, rows) & np.not_equal.outer(columns, columns)
    return np.asarray(np.exp(-(difference**2) / method.sigma) * serial * distinct)


def marginals(affinity: Reals, pairs: NDArray[np.intp]) -> Reals:
    """Read A as joint probabilities; sum over the other pair; normalise at each point; repeat."""
    likely = np.ones(len(pairs))
    for _ in range(4):
        joint = affinity @ likely
        totals = sum(np.bincount(points, joint)[points] for points in pairs.T)
        likely = 2 * joint / (totals + 1e-300)
    return likely


def solved(
    pairs: NDArray[np.intp], distances: list[Reals], method: ss.methods.Spectral
) -> NDArray[np.intp]:
    """The assignment drawn from each candidate's support by the likely ones."""
    if len(pairs) == 0:
        return pairs
    affinity = affinities(pairs, distances, method)
    by_eigenvector = method.solver == "eigenvector"
    likely = leading_eigenvector(affinity)[1] if by_eigenvector else marginals(affinity, pairs)
    weights = np.zeros((method.points, method.points))
    weights[*pairs.T] = affinity @ likely
    return assignment(weights, method.assignment)


def evened(chain: NDArray[np.intp], n: int) -> NDArray[np.intp]:
    """Each 112th of an ordered assignment, spread evenly unless it leaves most points out."""
    runs = np.split(chain, range(n // 112, len(chain), n // 112))
    for k, run in enumerate(runs):
        ways = (runs[(k + 1) % len(runs)][0] - run[0]) % n
        if 0 < ways.max() <= 3 * len(run):
            runs[k] = (run[0] + np.arange(ways.min())[:, None] * ways // ways.min()) % n
    return np.concatenate(runs)


def score(
    a: Outline, b: Outline, method: ss.methods.Spectral, flip: Flip, rotation: bool, scale: bool
) -> float:
    """Slide 23: x'Ax, over its value for a copy."""

    def warped(points: Points) -> Reals:
        straight: Reals = np.abs(points - points[:, None])
        lengths = inner_paths(points)[0] if method._inner else straight
        return 2 * np.sqrt(over_mean(lengths))

    def agreement(pairs: NDArray[np.intp]) -> float:
        x = entries[*pairs.T]
        return float(x @ affinities(pairs, distances, method) @ x) / (n * (n - 1))

    shapes, n = sampled(a, b, method, flip), method.points
    cost, distances = costs(*shapes, method, rotation), [warped(points) for points in shapes]
    entries = (1 - cost / method.threshold).clip(0)
    tried = [solved(candidates(cost, method), distances, method)]
    if n >= 224 and method.assignment == "ordered" and len(tried[0]):
        tried.append(evened(tried[0], n))
    equal = np.argwhere(np.diag(entries.diagonal() > 0.99))
    if 2 * len(equal) > n:
        tried.append(equal)
    return max(map(agreement, tried)) * size_factor(a, b, scale)
