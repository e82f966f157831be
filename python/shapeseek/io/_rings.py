"""Plane geometry that several formats need."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import ShapeError

# Points on a whole ellipse. Its area comes out 0.01% short.
ELLIPSE_POINTS = 256


def as_numbers(coordinates: ArrayLike) -> NDArray[np.float64]:
    """Coordinates in any layout, as an array."""
    try:
        return np.asarray(coordinates, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ShapeError("its coordinates are not pairs of numbers") from None


def as_points(rows: ArrayLike) -> NDArray[np.float64]:
    """Rows that start with x and y, as an (n, 2) array."""
    points = as_numbers(rows)
    if points.size and (points.ndim != 2 or points.shape[1] < 2):
        raise ShapeError("its coordinates are not pairs of numbers")
    return points[:, :2] if points.size else points.reshape(0, 2)


def signed_area(points: NDArray[Any]) -> float:
    """The shoelace formula: positive if the ring turns from +x toward +y."""
    x, y = (points - points[:1]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def steps(points: NDArray[Any]) -> NDArray[np.float64]:
    """The distance from each point to the next."""
    return np.asarray(np.hypot(*(points[1:] - points[:-1]).T))


def comes_back(points: NDArray[Any]) -> bool:
    """Whether a path ends about a step from where it began."""
    lengths = steps(points)
    gap = np.hypot(*(points[-1] - points[0]))
    return bool(len(points) > 2 and gap <= min(2 * lengths.max(), lengths.sum() / 2))


def rectangle(left: float, top: float, right: float, bottom: float) -> NDArray[np.float64]:
    """The four corners."""
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], dtype=np.float64)


def rounded(
    left: float, top: float, right: float, bottom: float, radii: ArrayLike = np.inf
) -> NDArray[np.float64]:
    """A rectangle with elliptic corners. With the default radii, it is the ellipse within it."""
    rx, ry = np.minimum(radii, [(right - left) / 2, (bottom - top) / 2])
    if rx <= 0 or ry <= 0:
        return rectangle(left, top, right, bottom)
    centres = rectangle(left + rx, top + ry, right - rx, bottom - ry)
    angles = (np.arange(2, 6)[:, None] + np.linspace(0, 1, ELLIPSE_POINTS // 4 + 1)) * np.pi / 2
    arcs = np.stack([rx * np.cos(angles), ry * np.sin(angles)], axis=-1)
    return np.asarray(centres[:, None] + arcs).reshape(-1, 2)


def without_holes(rings: Sequence[NDArray[np.float64]]) -> list[NDArray[np.float64]]:
    """The rings of one figure that lie within an even number of its others."""
    if len(rings) < 2:
        return list(rings)
    lows = np.array([ring.min(axis=0) for ring in rings])
    highs = np.array([ring.max(axis=0) for ring in rings])
    kept = []
    for i, ring in enumerate(rings):
        around = np.flatnonzero(((lows <= lows[i]) & (highs >= highs[i])).all(axis=1))
        if (
            sum(_encloses(rings[j], ring[:2].mean(axis=0)) for j in around.tolist() if j != i) % 2
            == 0
        ):
            kept.append(ring)
    return kept


def _encloses(ring: NDArray[np.float64], point: NDArray[np.float64]) -> bool:
    """Whether a ray from `point` toward +x crosses the ring an odd number of times."""
    a = ring - point
    b = np.roll(a, -1, axis=0)
    spans = (a[:, 1] > 0) != (b[:, 1] > 0)
    ahead = (a[:, 0] * b[:, 1] > a[:, 1] * b[:, 0]) == (b[:, 1] > a[:, 1])
    return bool(np.count_nonzero(spans & ahead) % 2)
