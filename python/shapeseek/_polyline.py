"""Polylines as arrays of x + iy, in which a turn is a product."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._shape import Shape

Curve = NDArray[np.complex128]


def curve_of(shape: Shape) -> Curve:
    """The points of `shape`."""
    return np.ascontiguousarray(shape.points).view(np.complex128)[:, 0]


def rows_of(curve: Curve) -> NDArray[np.float64]:
    """`curve` as rows of x, y."""
    return np.ascontiguousarray(curve, dtype=np.complex128).view(np.float64).reshape(-1, 2)


def signed_area(curve: Curve) -> float:
    """The area that `curve` encloses, positive if it runs from +x toward +y."""
    spokes = curve - curve[0]
    return float(np.vdot(spokes[:-1], spokes[1:]).imag) / 2


class Path:
    """A polyline addressed by arc length, in shares of its whole length."""

    def __init__(self, curve: Curve, *, closed: bool = True) -> None:
        self.closed = closed
        self.vertices = np.concatenate([curve, curve[:1]]) if closed else curve
        travelled = np.concatenate([[0.0], np.abs(np.diff(self.vertices)).cumsum()])
        self.shares = travelled / travelled[-1]

    def at(self, shares: ArrayLike) -> Curve:
        """The points that lie `shares` of the way along."""
        where = np.asarray(shares, dtype=np.float64)
        points: Curve = np.interp(where % 1 if self.closed else where, self.shares, self.vertices)
        return points

    def even(self, count: int) -> Curve:
        """`count` evenly spaced points."""
        return self.at(np.arange(count) / (count if self.closed else count - 1))

    def run(self, start: float, share: float) -> Curve:
        """The stretch of length `share` from `start`, with every vertex in it."""
        shares = np.concatenate([self.shares[:-1], self.shares + 1])
        vertices = np.concatenate([self.vertices[:-1], self.vertices])
        ends = self.at([start, start + share])
        return np.concatenate(
            [ends[:1], vertices[(shares > start) & (shares < start + share)], ends[1:]]
        )
