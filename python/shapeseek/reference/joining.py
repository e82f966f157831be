"""The two kernels behind `joins`: alignment without gaps, and the overlap test."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# The core counts in 16 bits.
CEILING = 65_535


def diagonal_runs(
    rows: Sequence[tuple[Sequence[int], int]], columns: Sequence[Sequence[int]], stride: int
) -> list[tuple[int, int, int]]:
    """For each diagonal, the score of its best run, the first row, and the row after the last.

    Each row is its values and a reward. On diagonal d, row i earns its reward less its L1 distance
    from column i + d of the circular `columns`. Only every `stride`th row counts. Of equal runs the
    first to end wins, and then the shortest.
    """
    counted = range(0, len(rows), stride)
    found = []
    for diagonal in range(len(columns)):
        gains = []
        for i in counted:
            (values, reward), column = rows[i], columns[(i + diagonal) % len(columns)]
            gains.append(reward - sum(abs(a - b) for a, b in zip(values, column, strict=True)))
        runs = [
            (min(sum(gains[first : last + 1]), CEILING), counted[first], counted[last] + 1)
            for last in range(len(gains))
            for first in range(last + 1)
        ]
        found.append(max([(0, 0, 0), *runs], key=lambda run: (run[0], -run[2], run[1])))
    return found


def depths_inside(polygon: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The distance to the rim of each point that is inside a polygon, by the even-odd rule."""
    starts = polygon @ np.array([1, 1j])
    ends = np.roll(starts, -1)
    depths = []
    for point in points @ np.array([1, 1j]):
        turns = round(np.angle((ends - point) / (starts - point)).sum() / (2 * np.pi))
        if turns % 2:
            shares = ((point - starts) / (ends - starts)).real.clip(0, 1)
            depths.append(np.abs(starts + shares * (ends - starts) - point).min())
    return np.array(depths, np.float64)
