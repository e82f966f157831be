"""What a piece scores by chance against pieces that are not its mates.

Many pairs have no seam to speak of, so only the higher chance scores follow a Gumbel distribution,
and a piece's few mates stand far above them. The fit uses the scores in between.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ._shape import Shape
from .stats import Gumbel

# How many others each piece is scored against. In a large collection they cost more than its
# shortlist does.
SAMPLE = 64

# The ranks that are fitted, as shares of the scores: first while mates may be among them, then
# twice more without those whose p-value is under `MATE`.
TAILS = ((0.6, 0.85), (0.6, 0.98), (0.6, 0.98))
MATE = 0.003

# At most this share of a sample is set aside as mates.
MOST_MATES = 0.25

# How far each piece's spread of chance scores is drawn toward that of the whole collection. Its
# own is too noisy to reach the small p-values that a large collection needs.
POOLING = 0.6

# Evidence is in log-odds, so chance is given a spread of at least 1 of the 200 that score 1, even
# where plain pieces all score alike.
LEAST_SPREAD = 0.005

# A typical chance score. It stands in for a piece that can touch too few others to have its own.
TYPICAL = 0.1

# A decoy is resized by a factor in this range, or by its inverse, so that one piece gives many.
# Where pieces may be flipped it takes the second range, or it could still fit.
RESIZING = (1.005, 1.1)
RESIZING_IF_FLIPPED = (1.1, 1.2)

# Resized copies of a few pieces all score alike, so the decoys of n pieces are also stretched, each
# in another direction, by this share over n. More makes them unlike pieces of a regular kind.
STRETCHING = 0.2

# A fit among n pieces is unsure, and the gap was measured on the very seams that it judges, so its
# spread is widened by this share over n - 1. More calls fewer true joins significant.
FEW_PIECES = 1.0

GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def samples(count: int) -> NDArray[np.intp]:
    """For each of `count` rows in random order, those around it, so each pair serves twice."""
    reach = np.arange(1, min(SAMPLE, count - 1) // 2 + 1)
    rows: NDArray[np.intp] = np.add.outer(np.arange(count), [*reach, *-reach]) % count
    return rows


def decoys(pieces: Sequence[Shape], *, mirror: bool) -> list[Shape]:
    """The pieces mirrored, resized and stretched: edges of their kind, which fit none of them."""
    factors = np.geomspace(*(RESIZING_IF_FLIPPED if mirror else RESIZING), SAMPLE // 2)
    factors = np.append(factors, 1 / factors)
    angles = GOLDEN_ANGLE * np.arange(SAMPLE)
    cos, sin = STRETCHING / len(pieces) * np.array([np.cos(angles), np.sin(angles)])
    matrices = np.transpose(factors * [[-1 - cos, sin], [-sin, 1 - cos]], (2, 0, 1))
    centred = [(piece.points - piece.points[0], piece.y_down) for piece in pieces]
    return [
        Shape._checked(points @ matrix, True, None, None, y_down)
        for matrix, (points, y_down) in zip(matrices, cycle(centred))
    ]


def fit_tails(scores: NDArray[np.float32]) -> list[Gumbel]:
    """A Gumbel distribution for each row, by regression of its scores on their ranks."""
    rising, size = np.sort(scores.astype(np.float64)), scores.shape[1]
    strangers = np.full((len(rising), 1), size)
    for low, high in TAILS:
        below = (np.arange(size) + 0.5) / strangers
        used = (low <= below) & (below <= high)
        standard = -np.log(-np.log(below.clip(max=high)))
        centre = standard.mean(axis=1, where=used, keepdims=True)
        covariance = ((standard - centre) * rising).mean(axis=1, where=used, keepdims=True)
        own = (covariance / standard.var(axis=1, where=used, keepdims=True)).clip(LEAST_SPREAD)
        scale = own ** (1 - POOLING) * np.median(own) ** POOLING
        location = rising.mean(axis=1, where=used, keepdims=True) - scale * centre
        plain = rising < location - scale * np.log(MATE)
        strangers = plain.sum(axis=1, keepdims=True).clip(round(size * (1 - MOST_MATES)))
    location[rising[:, int(TAILS[0][0] * size)] == 0] = TYPICAL
    scale *= 1 + FEW_PIECES / (len(scores) - 1)
    return list(map(Gumbel, location.ravel().tolist(), scale.ravel().tolist()))
