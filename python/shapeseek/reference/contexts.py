"""Shape contexts with soft bins."""

import math

import numpy as np

from .outlines import Points, Reals, tangents


def soft_contexts(
    points: Points, rings: int, angles: int, reach: tuple[float, float], ways: Points | None = None
) -> Reals:
    """(n, rings, angles): each other point is shared among the bins whose middles are nearest.

    `ways[i, j]` is how far, and in which direction, j lies from i: by default in a straight line.
    """
    ways = points - points[:, None] if ways is None else ways
    others = (1 - np.eye(len(points))) / (len(points) - 1)
    radii = (abs(ways) / np.average(abs(ways), weights=others)).clip(*reach)
    ring = np.log(radii / reach[0]) / math.log(reach[1] / reach[0]) * (rings - 1)
    outward = -1j * tangents(points, closed=True)[:, None]
    sector = -np.angle(ways * outward.conj()) / math.tau * angles - 0.5
    apart = (sector[..., None] - np.arange(angles)) % angles
    by_angle = (1 - np.minimum(apart, angles - apart)).clip(0)
    by_ring = (1 - abs(ring[..., None] - np.arange(rings))).clip(0)
    return np.asarray(np.einsum("ij,ijr,ija->ira", others, by_ring, by_angle))
