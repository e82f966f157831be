"""Chen, Feris and Turk, "Efficient Partial Shape Matching Using Smith-Waterman Algorithm"."""

from __future__ import annotations

import math

import numpy as np

import shapeseek as ss

from .alignment import tables
from .outlines import (
    Flip,
    Outline,
    Points,
    Reals,
    backward,
    nearest_crossings,
    resampled,
    size_factor,
    tangents,
    turning_angles,
)


def key_points(dense: Points, count: int, closed: bool) -> Points:
    """Section 2.3: each new point is far from those picked, and on a curve if it can be."""
    n, steps = len(dense), np.arange(len(dense))
    curvature, back = abs(turning_angles(dense, closed)), backward(n, closed)
    # Ties go to the first in a direction that the shape fixes.
    order = back if (curvature - curvature[back]) @ np.sin(math.tau * steps / n) < 0 else steps
    worth = 1 + 0.25 * curvature[order] / max(curvature.mean(), 1e-6)
    picked, distance = [0], np.full(n, n)
    while len(picked) < count:
        apart = abs(steps - picked[-1])
        distance = np.minimum(distance, np.minimum(apart, n - apart) if closed else apart)
        best, priorities = 0, (distance * worth).tolist()
        for i in range(n):
            if priorities[i] > priorities[best] * (1 + 1e-4):
                best = i
        picked.append(best)
    return dense[np.sort(order[picked])]


def feature_points(outline: Outline, method: ss.methods.SmithWaterman) -> Points:
    pick = key_points if method.key_points else resampled
    return pick(outline.dense(method.points, method.smoothing), method.points, outline.closed)


def distances_across(points: Points, rays: int) -> Reals:
    """Section 2.2: along the inner bisector, and 30 degrees to each side, to the nearest edge."""
    found = np.zeros((len(points), rays))
    for ray, degrees in enumerate([0, 30, -30][:rays]):
        found[:, ray] = nearest_crossings(points, degrees)
    return 9.5 * found / math.sqrt(abs(np.roll(points, -1) - points).sum())


def similarity(
    ta: tuple[Reals, Reals], das: tuple[Reals, Reals], method: ss.methods.SmithWaterman
) -> Reals:
    """Section 3.5: f for every pair of points, with w2 on DAS as the paper's text has it."""
    a, b = ta[0][:, None], ta[1][None]
    w1 = 0.1 + abs(a) + abs(b)
    f_ta: Reals = method.c_ta - abs(a - b) / w1
    if das[0].size == 0:
        return f_ta
    a, b = das[0][:, None], das[1][None]
    w2 = 1 / np.maximum(1, np.minimum(a, b)[..., 0])
    f_das: Reals = method.c_das - (abs(a - b) / (a + b + 0.01)).mean(axis=-1)
    return (w1 * f_ta + w2 * f_das) / (w1 + w2) if method.turning else f_das


def score(
    a: Outline,
    b: Outline,
    method: ss.methods.SmithWaterman,
    flip: Flip,
    rotation: bool,
    scale: bool,
) -> float:
    """The best cell of H, over the geometric mean of the two self-scores."""
    first, second = flip.apply(feature_points(a, method)), feature_points(b, method)
    both_closed = a.closed and b.closed
    rays = method.rays if both_closed else 0
    best = 0.0
    # An open curve may have been drawn in either direction.
    for reverse in [flip.reverses] if both_closed else [False, True]:
        query = first[backward(len(first), a.closed)] if reverse else first
        ta = turning_angles(query, a.closed), turning_angles(second, b.closed)
        das = distances_across(query, rays), distances_across(second, rays)
        f = similarity(ta, das, method)
        if not rotation:
            f += np.outer(tangents(query, a.closed).conj(), tangents(second, b.closed)).real - 1
        # Section 3.4: duplicate one closed sequence.
        f = np.tile(f, (1 + (a.closed and not b.closed), 1 + b.closed))
        own = [similarity((t, t), (d, d), method).trace() for t, d in zip(ta, das, strict=True)]
        raw = tables(f, method.gap, method.growth)[0].max()
        best = max(best, raw / math.sqrt(own[0] * own[1]))
    return min(1.0, float(best) * size_factor(a, b, scale))


def local_features(
    shape: ss.io.Source, method: ss.methods.SmithWaterman | None = None
) -> tuple[Reals, Reals, Reals]:
    """The twin of `shapeseek.descriptors.local_features`."""
    outline, method = Outline(ss.io.read_one(shape)), method or ss.methods.SmithWaterman()
    points = feature_points(outline, method)
    placed = outline.centre + outline.size * points
    return (
        np.column_stack([placed.real, placed.imag]),
        turning_angles(points, outline.closed),
        distances_across(points, method.rays * outline.closed),
    )
