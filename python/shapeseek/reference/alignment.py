"""The recurrence and its traceback: sections 3.2 to 3.5 of Chen, Feris and Turk."""

from itertools import groupby, product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._alignment import AlignedSegment, Alignment

START, DIAGONAL, UP, LEFT = range(4)

Tables: TypeAlias = tuple[NDArray[np.float64], NDArray[np.intp], NDArray[np.intp]]


def tables(f: NDArray[np.float64], gap: float, growth: float) -> Tables:
    """H, P and S: the paper's equation 1, with its growing gap penalty."""
    m, n = f.shape
    scores = f.tolist()
    H = [[0.0] * (n + 1) for _ in range(m + 1)]
    P = [[START] * (n + 1) for _ in range(m + 1)]
    S = [[0] * (n + 1) for _ in range(m + 1)]
    for i, j in product(range(1, m + 1), range(1, n + 1)):
        options = [
            0.0,
            H[i - 1][j - 1] + scores[i - 1][j - 1],
            H[i - 1][j] - gap * (1 + growth) ** S[i - 1][j],
            H[i][j - 1] - gap * (1 + growth) ** S[i][j - 1],
        ]
        H[i][j] = max(options)
        P[i][j] = options.index(H[i][j])
        S[i][j] = [0, 0, S[i - 1][j] + 1, S[i][j - 1] + 1][P[i][j]]
    return np.array(H), np.array(P), np.array(S)


def smith_waterman(
    scores: ArrayLike, *, gap: float, growth: float, circular: bool = False, max_segments: int = 16
) -> Alignment:
    """The twin of `shapeseek.kernels.smith_waterman`."""
    f = np.asarray(scores, np.float64)
    H, P, S = tables(np.hstack([f, f]) if circular else f, gap, growth)

    free = [np.ones(count, bool) for count in f.shape]
    found: list[AlignedSegment] = []
    while len(found) < max_segments:
        blocks = product(free_runs(free[0], circular), free_runs(free[1], circular))
        candidates = [one for block in blocks for one in best_segments(f, *block, gap, growth)]
        if not candidates:
            break
        found.append(max(candidates, key=lambda segment: segment.score))
        for unused, (first, last) in zip(free, found[-1].pairs[[0, -1]].T, strict=True):
            unused[(first + np.arange((last - first) % len(unused) + 1)) % len(unused)] = False
    found.sort(key=lambda segment: -segment.score)
    return Alignment(H, P, S, float(H.max()), tuple(found), circular)


def free_runs(free: NDArray[np.bool_], circular: bool) -> list[list[int]]:
    """The runs of points that no segment has masked. An untouched circle is duplicated."""
    order = list(range(len(free)))
    if circular:
        masked = int(free.argmin())
        order = order * 2 if free.all() else order[masked:] + order[:masked]
    return [list(run) for is_free, run in groupby(order, lambda i: free[i]) if is_free]


def best_segments(
    f: NDArray[np.float64], rows: list[int], columns: list[int], gap: float, growth: float
) -> list[AlignedSegment]:
    """Trace back from the best cell of each lap of the rows, and keep to one lap of each side."""
    m, n = f.shape
    block = f[np.ix_(rows, columns)]
    H, P, _ = tables(block, gap, growth)
    found = []
    for top in range(1, len(H), m):
        i, j = divmod(int(H[top : top + m].argmax()), H.shape[1])
        i, path = i + top, list[tuple[int, int]]()
        while P[i, j] != START:
            if P[i, j] == DIAGONAL:
                path.insert(0, (i, j))
            i, j = i - int(P[i, j] != LEFT), j - int(P[i, j] != UP)
        parts = [
            (H[last] - H[first[0] - 1, first[1] - 1], path[a : b + 1])
            for a, first in enumerate(path)
            for b, last in enumerate(path[a:], a)
            if last[0] - first[0] < m and last[1] - first[1] < n
        ]
        if parts:
            score, part = max(parts, key=lambda scored: scored[0])
            pairs = [(rows[i - 1], columns[j - 1]) for i, j in part]
            found.append(AlignedSegment(float(score), np.array(pairs, np.intp)))
    return found
