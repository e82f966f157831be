"""The views that `whole` aligns. Each is 64 points with 16 channels."""

from __future__ import annotations

import math

import numpy as np

import shapeseek as ss

from .contexts import soft_contexts
from .outlines import (
    Outline,
    Points,
    Reals,
    area,
    cross,
    joined,
    nearest_crossings,
    resampled,
    smoothed,
    tangents,
)

POINTS = 64


def bends(points: Points) -> Reals:
    """How far the unit direction moves at each point."""
    directions = np.sign(np.roll(points, -1) - points)
    return np.asarray(abs(directions - np.roll(directions, 1)))


def bridged(points: Points, width: float, *, limbs: bool) -> Points:
    """With a straight bridge over every narrow crack, or across every thin limb."""
    n, whole = len(points), max(area(points), 1e-6)
    step = abs(np.roll(points, -1) - points).mean()
    kept = np.ones(n, bool)
    for i in range(n):
        run = np.roll(points, -i)[: n // 2] - points[i]
        pocket = np.append(0, np.cumsum(cross(run[:-1], run[1:]))) / 2 / whole
        narrow = abs(run) < np.minimum(np.arange(n // 2) * step / 1.5, width * math.sqrt(whole))
        ends = narrow & ((pocket > -5e-5) & (pocket < 0.3) if limbs else pocket < -5e-5)
        kept[(i + np.arange(1, max(np.flatnonzero(ends), default=0))) % n] = False
    if kept.sum() < 3:
        return points
    result = np.interp(np.arange(n), np.flatnonzero(kept), points[kept], period=n)
    return points if area(result) < 0.3 * whole else resampled(result, n, True)


def heights(points: Points, groups: int, crowding: float) -> Reals:
    """Wang et al.'s height functions, over groups of neighbours that are smaller nearby."""
    n = len(points)
    ahead = np.array([np.roll(points, -i) - points[i] for i in range(n)])
    above = cross(tangents(points, True)[:, None], ahead)
    even = np.linspace(-1, 1, groups + 1)
    bounds = 1 + (n - 1) * (1 + np.sign(even) * (1 - (1 - abs(even)) ** crowding)) / 2
    steps = np.arange(n)[:, None]
    shares = (np.minimum(steps + 1, bounds[1:]) - np.maximum(steps, bounds[:-1])).clip(0)
    means = above @ (shares / shares.sum(axis=0))
    away = (bounds[1:] + bounds[:-1] - 1) / 2 / n
    radius = abs(np.roll(points, -1) - points).sum() / math.tau
    least = 2.5 * radius * (1 - np.cos(math.tau * away)) * (1 - 2 * away) ** 4
    return np.asarray(means / np.hypot(abs(means).max(axis=0), least))


def widths(points: Points) -> Reals:
    """The logarithms of five distances across the shape, and of three across its gaps."""

    def cast(degrees: float, missed: float, furthest: float) -> Reals:
        found = nearest_crossings(points, degrees) / math.sqrt(max(area(points), 1e-6))
        return np.asarray(np.log(np.where(found > 0, found.clip(max=furthest), missed) + 0.08) + 1)

    inner = [24.5 * cast(degrees, 0, 2) for degrees in (-55, -28, 0, 28, 55)]
    return np.column_stack(inner + [15.5 * cast(degrees, 0.8, 0.8) for degrees in (145, 180, 215)])


class Base:
    """A closed outline, smoothed for the views to share."""

    def __init__(self, outline: Outline) -> None:
        fine = smoothed(outline.unsmoothed(768), 0.002, True)
        self.even = resampled(fine, 384, True)
        self.smooth = smoothed(self.even, 0.0035, True)
        self.margin: Reals = np.log([bends(fine).sum(), bends(self.smooth).sum()])

    def samples(self, view: str) -> Points:
        if view == "plain":
            return resampled(self.smooth, POINTS, True)
        if view == "bends":
            turns = bends(smoothed(self.smooth, 0.0045, True)).astype(complex)
            turning = smoothed(turns, 0.01, True).real
            pulls = 1 + 3 * (turning + np.roll(turning, -1)) / 2 / turning.mean()
            path = joined(self.smooth, True)
            walked = np.append(0, np.cumsum(abs(np.diff(path)) * pulls))
            return np.interp(np.linspace(0, walked[-1], POINTS, endpoint=False), walked, path)
        coarse = resampled(self.even, 192, True)
        if view == "core":
            simpler = smoothed(bridged(coarse, 0.15, limbs=True), 0.01, True)
        else:
            filled = bridged(coarse, 0.1, limbs=False)
            simpler = smoothed(bridged(filled, 0.1, limbs=True), 0.0035, True)
        return resampled(simpler, POINTS, True)


def channels(points: Points, view: str) -> Reals:
    if view == "plain":
        return np.hstack([46 * heights(points, 8, 1.7), widths(points)])
    if view == "body":
        values = 200 * (np.sqrt(soft_contexts(points, 4, 4, (0.19, 1.7))).reshape(POINTS, -1) - 0.3)
    else:
        groups = np.arange(16)
        values = 58 * heights(points, 16, 1.4) / np.sqrt(1 + np.minimum(groups, 15 - groups))
    if view == "core":
        return np.asarray(values)
    return np.asarray(0.6 * values + 0.2 * (np.roll(values, 1, 0) + np.roll(values, -1, 0)))


def whole_view(shape: ss.io.Source, view: str = "plain") -> tuple[Reals, Reals, Reals]:
    """The twin of `shapeseek.descriptors.whole_view`."""
    outline = Outline(ss.io.read_one(shape))
    base = Base(outline)
    points = base.samples(view)
    placed = outline.centre + outline.size * points
    return np.column_stack([placed.real, placed.imag]), channels(points, view), base.margin
