"""Outlines, and the points that are sampled from them. A point is a complex number, x + iy."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

import shapeseek as ss

Points: TypeAlias = NDArray[np.complex128]
Reals: TypeAlias = NDArray[np.float64]


class Flip(NamedTuple):
    """A reflection of the first shape: x for a mirror image, y where y points the other way."""

    x: bool
    y: bool

    @property
    def reverses(self) -> bool:
        return self.x != self.y

    def apply(self, points: Points) -> Points:
        flipped = points.conj() if self.reverses else points
        return -flipped if self.x else flipped


class Outline:
    """A shape centred on the centroid of its curve, at a root-mean-square radius of 1."""

    def __init__(self, shape: ss.Shape) -> None:
        given = shape.points[:, 0] + 1j * shape.points[:, 1]
        path = joined(given - given[0], shape.closed)
        path = path[np.append(True, np.diff(path) != 0)]
        steps, middles = abs(np.diff(path)), (path[1:] + path[:-1]) / 2
        centre = np.average(middles, weights=steps)
        squared = np.average(abs(middles - centre) ** 2 + steps**2 / 12, weights=steps)
        self.closed = shape.closed
        self.centre, self.size = complex(given[0] + centre), math.sqrt(squared)
        self.vertices: Points = (path - centre) / self.size
        self.positions: Reals = np.append(0, np.cumsum(steps)) / steps.sum()

    def at(self, positions: ArrayLike) -> Points:
        """The points at some shares of the length."""
        shares = np.asarray(positions, float)
        wrapped = shares % 1 if self.closed else shares
        return np.asarray(np.interp(wrapped, self.positions, self.vertices))

    def start(self, direction: float) -> float:
        """The tip furthest from the centre; ties go by what lies around it, then by x and y."""

        def radius(ways: tuple[float, ...], tied: NDArray[np.intp]) -> Reals:
            return np.asarray(abs(self.at(self.positions[tied, None] + ways)).sum(axis=1))

        probes = [0.0731, 0.1913, 0.3119, 0.4337, 0.0277, 0.1361]
        looks = [(0.0,), *((p, -p) for p in probes), *((p * direction,) for p in probes)]
        keys: list[Callable[[NDArray[np.intp]], Reals]] = [partial(radius, ways) for ways in looks]
        keys += [lambda tied: self.vertices[tied].real, lambda tied: self.vertices[tied].imag]
        tied = np.arange(len(self.vertices) - 1)
        for key in keys:
            tied = tied[key(tied) >= key(tied).max() - 1e-5]
        at, shares = float(self.positions[tied[0]]), np.arange(-20, 21) / 21
        for _ in range(3):  # to the middle of the tip
            radii = abs(self.at(at + 0.04 * shares))
            weights = (1 - shares**2) * np.maximum(0, 1 + (radii - radii[20]) / 0.05)
            at += 0.04 * np.average(shares, weights=weights)
        return at

    def unsmoothed(self, count: int) -> Points:
        """Evenly spaced points; counter-clockwise from the start, if the outline is closed."""
        if not self.closed:
            return self.at(np.linspace(0, 1, count))
        direction = math.copysign(1, area(self.vertices))
        return self.at(self.start(direction) + direction * np.arange(count) / count)

    def dense(self, count: int, smoothing: float) -> Points:
        """The smoothed outline, finely enough to take `count` points from."""
        return smoothed(self.unsmoothed(6 * count), smoothing, self.closed)

    def samples(self, count: int, smoothing: float) -> Points:
        return resampled(self.dense(count, smoothing), count, self.closed)


def joined(points: Points, closed: bool) -> Points:
    """The path through the points, back to the first if it is closed."""
    return np.append(points, points[0]) if closed else points


def cross(a: Points | complex, b: Points | complex) -> Reals:
    return np.asarray((np.conj(a) * b).imag)


def area(polygon: Points) -> float:
    return float(cross(polygon, np.roll(polygon, -1)).sum() / 2)


def extended(points: Points, reach: int, closed: bool) -> Points:
    """More points at both ends: round a closed outline, or reflected through an open one's end."""
    if closed:
        return np.pad(points, reach, "wrap")
    return np.pad(points, reach, "reflect", reflect_type="odd")


def smoothed(points: Points, smoothing: float, closed: bool) -> Points:
    sigma = smoothing * len(points)
    reach = math.ceil(3 * sigma)
    if reach == 0:
        return points
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.asarray(np.convolve(extended(points, reach, closed), bell / bell.sum(), "valid"))


def resampled(points: Points, count: int, closed: bool) -> Points:
    path = joined(points, closed)
    walked = np.append(0, np.cumsum(abs(np.diff(path))))
    return np.interp(np.linspace(0, walked[-1], count, endpoint=not closed), walked, path)


def backward(count: int, closed: bool) -> NDArray[np.intp]:
    """The order of the points when walked the other way; from the same start, if closed."""
    return -np.arange(count) % count if closed else np.arange(count)[::-1]


def turning_angles(points: Points, closed: bool) -> Reals:
    steps = np.diff(extended(points, 1, closed))
    turns = np.angle(steps[1:] * steps[:-1].conj())
    return np.where(abs(turns) > math.pi - 1e-4, math.pi, turns)  # a spur's tip is convex


def tangents(points: Points, closed: bool) -> Points:
    into = np.sign(np.diff(extended(points, 1, closed)))[:-1]
    return np.asarray(into * np.exp(0.5j * turning_angles(points, closed)))


def nearest_crossings(polygon: Points, degrees: float) -> Reals:
    """From each vertex, along its inner bisector turned by `degrees`, to the first edge; or 0."""
    edges, offsets = np.roll(polygon, -1) - polygon, polygon - polygon[:, None]
    rays = tangents(polygon, closed=True)[:, None] * np.exp(1j * math.radians(90 + degrees))
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = cross(offsets, edges) / cross(rays, edges)
        share = cross(offsets, rays) / cross(rays, edges)
    hits = np.where((abs(share - 0.5) <= 0.5001) & (distance > 1e-5), distance, np.inf)
    return np.asarray(np.nan_to_num(hits.min(axis=1), posinf=0))


def size_factor(a: Outline, b: Outline, scale: bool) -> float:
    """What a score is multiplied by when resizing is forbidden."""
    return 1.0 if scale else 1 / (1 + 0.64 * (math.log(a.size / b.size) / 0.15) ** 2)
