"""The descriptor and the kernels of `partial`. A place is a share of a trace's length."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

import shapeseek as ss

from .outlines import Outline, Points, Reals, area, cross, extended, joined, smoothed

REACHES = (1, 2, 4, 8)
RUNS = 8


class Trace:
    """An outline at even steps of its smoothed length, from which means of any width are taken."""

    def __init__(self, shape: ss.io.Source, method: ss.methods.Partial | None) -> None:
        self.outline = outline = Outline(ss.io.read_one(shape))
        self.closed, self.count = outline.closed, (method or ss.methods.Partial())._points
        stored = 8 * self.count
        positions = np.linspace(0, 1, stored)
        if self.closed:
            direction = math.copysign(1, area(outline.vertices))
            positions = outline.start(direction) + direction * np.linspace(0, 1, stored + 1)
        smooth = smoothed(outline.unsmoothed(stored), 0.36 / stored, self.closed)
        path = joined(smooth, self.closed)
        walked = np.append(0, np.cumsum(abs(np.diff(path))))
        even = np.linspace(0, walked[-1], stored + 1)
        path, positions = np.interp(even, walked, path), np.interp(even, walked, positions)
        if not self.closed and abs(path) ** 2 @ np.linspace(-1, 1, stored + 1) < 0:
            positions = positions[::-1]
        self.positions, self.length = positions, float(abs(np.diff(path)).sum())
        quarters = positions[:-1, None] + np.diff(positions)[:, None] * [0.25, 0.75]
        self.points = outline.at(quarters).mean(axis=1)

    def means(self, centres: Reals, width: float) -> Points:
        """The mean point round each place. An open curve stays at its end."""
        points = np.pad(self.points, 2 * len(self.points), "wrap" if self.closed else "edge")
        places, sums = np.linspace(-2, 3, len(points) + 1), np.append(0, np.cumsum(points))
        before, after = (np.interp(centres + side * width / 2, places, sums) for side in (-1, 1))
        return np.asarray((after - before) / (width * len(self.points)))

    def drawn(self, places: Reals, stride: float) -> tuple[Points, Points]:
        """Points that are each the mean over two strides, and their tangents."""
        ahead = self.means(places + stride, 2 * stride) - self.means(places - stride, 2 * stride)
        faint = 0.02 * 2 * stride * self.length
        return self.means(places, 2 * stride), ahead / np.hypot(abs(ahead), faint)

    def probes(self) -> tuple[Points, Points]:
        return self.drawn((np.arange(self.count) + 0.5) / self.count, 0.5 / self.count)

    def to_caller(self, points: Points) -> Points:
        return self.outline.centre + self.outline.size * points


def turning_features(
    shape: ss.io.Source, method: ss.methods.Partial | None = None
) -> ss.descriptors.TurningFeatures:
    """The twin of `descriptors.turning_features`."""
    trace = Trace(shape, method)
    points, angles = trace.probes()[0], []
    for reach in REACHES:
        longer = extended(points, reach, trace.closed)
        chords = longer[reach:] - longer[:-reach]
        angles.append(np.angle(chords[reach:] * chords[:-reach].conj()))
    turning = np.column_stack(angles).astype(np.float32)
    weights = np.minimum(0.2 + 0.7 * abs(turning[:, :3]).mean(axis=1), 0.8)
    return ss.descriptors.TurningFeatures(
        _rows(trace.to_caller(points)), turning, weights / weights.sum()
    )


def best_window(
    part: ss.io.Source, whole: ss.io.Source, method: ss.methods.Partial | None = None
) -> tuple[float, float, bool]:
    """The twin of `kernels.best_window`: a Procrustes fit to every window, in every view."""
    first, second = Trace(part, method), Trace(whole, method)

    def window(trace: Trace, start: float, length: float) -> Points:
        means = trace.means(start + (np.arange(RUNS) + 0.5) * length / RUNS, length / RUNS)
        return np.asarray((means - means.mean()) / np.linalg.norm(means - means.mean()))

    bait = window(first, 0, 1)[:: 1 if first.positions[0] < first.positions[-1] else -1]

    def fits() -> Iterator[tuple[float, tuple[float, float], bool]]:
        starts = min(max(first.count // 64 + 1, 3), 4)
        span = steps = starts * RUNS
        while span / steps >= 6 / first.count:
            for start in range(steps if second.closed else steps - span + 1):
                ends = start / steps, (start + span) / steps
                partner = window(second, ends[0], span / steps)
                for mirrored, view in (False, bait), (True, bait.conj()):
                    yield float(abs(np.vdot(view, partner))), ends, mirrored
                    yield float(abs(np.vdot(view[::-1], partner))), ends[::-1], mirrored
            steps = max(steps + 1, round(steps * (1 + 0.29 / starts)))

    _, ends, mirrored = max(fits())
    places = np.array(ends) % 1 if second.closed else np.array(ends)
    at = np.interp(places, np.linspace(0, 1, len(second.positions)), second.positions) % 1
    return float(at[0]), float(at[1]), mirrored


def closest_points(points: ArrayLike, shape: ss.io.Source) -> Reals:
    """The twin of `kernels.closest_points`, which tries every edge."""
    outline = Outline(ss.io.read_one(shape))
    path = outline.centre + outline.size * outline.vertices
    given = (np.asarray(points, float) @ [1, 1j])[:, None]
    feet = path[:-1] + np.diff(path) * ((given - path[:-1]) / np.diff(path)).real.clip(0, 1)
    return _rows(feet[np.arange(len(feet)), abs(feet - given).argmin(axis=1)])


def overlay_evidence(
    part: ss.io.Source, whole: ss.io.Source, method: ss.methods.Partial | None = None
) -> float:
    """The twin of `kernels.overlay_evidence`. Distances are in radii of the part."""
    first, second = Trace(part, method), Trace(whole, method)
    step = first.length / (2 * first.count)
    share = first.length * first.outline.size / (second.length * second.outline.size)
    share = float(np.clip(share, 0.02, 4))
    # The whole at half of the probes' spacing, sharpened to make up for its coarser trace.
    stride = share / (2 * first.count)
    reach = 2 * int(0.25 / stride + 0.9) + 1
    others, ways = second.drawn(0.5 + stride * np.arange(-reach, reach + 1), stride)
    sharpening = np.clip(0.125 * (1 - share**2) / (stride * len(second.points)) ** 2, 0, 0.4)
    others, ways = others[1:-1] - sharpening * np.diff(others, 2), ways[1:-1]
    others = (second.to_caller(others) - first.outline.centre) / first.outline.size
    points, tangents = first.probes()
    weights = turning_features(part, method).weights

    finest, chance = 0.4 / first.count, 1.0
    if not first.closed:
        bend = math.sqrt(max(np.linalg.eigvalsh(np.cov(_rows(points).T, bias=True))[0], 0))
        chance = min(chance, 4 * max(bend, finest))

    def evidence(tangents: Points) -> float:
        # A tangent is two more coordinates. Every other point is searched, and then one edge.
        probes = np.column_stack([points, 0.1 * tangents])
        marks = np.column_stack([others, 0.1 * ways])
        costs = abs(others[1::2]) ** 2 / 2 - (probes @ marks[1::2].conj().T).real
        near = 1 + 2 * costs.argmin(axis=1)
        side = np.where(((points - others[near]) * ways[near].conj()).real < 0, -1, 1)
        edges = marks[near + side] - marks[near]
        along = ((probes - marks[near]) * edges.conj()).real.sum(axis=1)
        shares = along / ((abs(edges) ** 2).sum(axis=1) + 1e-20)
        feet = marks[near] + edges * shares.clip(0, 1)[:, None]
        away, way = points - feet[:, 0], feet[:, 1] / 0.1
        distances = np.maximum(abs(cross(way, away)), abs(away) - 0.4 * step) - 0.08 * step
        misses = 0.3 * distances.clip(0) ** 2
        agreeing = weights * np.interp(1 - abs(tangents - way) ** 2 / 2, [0.4, 0.9], [0, 1])
        return _weighed(misses, agreeing, finest, chance)

    return max(evidence(tangents), evidence(-tangents))


def _weighed(misses: Reals, weights: Reals, finest: float, chance: float) -> float:
    """The log-likelihood ratio of the points that fit best, over that of a perfect fit."""

    def of_those_within(rung: float) -> float:
        fit = misses < rung**2 * math.log(chance / rung)
        share = weights[fit].sum()
        loss = weights[fit] @ misses[fit] / (share + 1e-20)
        spread = max(finest, math.sqrt(2 * loss))
        tightness = (math.log(chance / spread) - loss / spread**2) / math.log(chance / finest)
        return float(share * max(tightness, 0) ** 1.5)

    return max(map(of_those_within, np.geomspace(finest, chance, 8, endpoint=False)))


def _rows(points: Points) -> Reals:
    return np.column_stack([points.real, points.imag])
