"""The method `whole`, and the signature."""

from __future__ import annotations

import math
from importlib.resources import files

import numpy as np

import shapeseek as ss

from .contexts import soft_contexts
from .outlines import Flip, Outline, Points, Reals, backward, resampled, size_factor, tangents
from .views import POINTS, Base, channels

# For each view: the floor of the complexities, and the gain.
WEIGHTS = {"plain": (250, 4.5), "core": (250, 5.9), "body": (350, 9.45), "bends": (330, 6.9)}
MARGIN = (0.22, 0.11)


def cyclic_warp(costs: Reals, band: int = 4) -> float:
    """The cheapest path once round both sequences that stays within `band` of its own start.

    A path starts and ends at a cell (-s, s), which is free, and pays for every other on its way.
    """
    n, table, best = len(costs), costs.tolist(), math.inf
    for start in range(-n // 4, n // 4):
        total = {(0, 0): 0.0, (-1, 0): 0.0, (0, -1): 0.0}
        for i in range(n + 1):
            for j in range(max(0, i - band), min(i + band, 2 * n - 1 - i) + 1):
                before = [(i - 1, j - 1), (i - 1, j), (i, j - 1)]
                cost = table[(i - start) % n][(j + start) % n]
                total.setdefault((i, j), cost + min(total.get(cell, math.inf) for cell in before))
        best = min(best, total[n - 1, n - 1], total[n - 1, n], total[n, n - 1])
    return best


def score(
    a: Outline, b: Outline, method: ss.methods.Whole, flip: Flip, rotation: bool, scale: bool
) -> float:
    """A soft minimum of the views' distances, plus a little of each, plus the margins'."""
    first, second = Base(a), Base(b)
    nearness, total = 0.0, method.margin * float(abs(first.margin - second.margin) @ MARGIN)
    for view in method.views:
        query = flip.apply(first.samples(view))
        pair = query[backward(POINTS, True)] if flip.reverses else query, second.samples(view)
        values = [channels(points, view) for points in pair]
        complexity = sum(abs(one - one.mean(axis=0)).sum(axis=1).mean() for one in values)
        if not rotation:
            ways = [63 * tangents(points, True) for points in pair]
            values = [np.c_[one, way.real, way.imag] for one, way in zip(values, ways, strict=True)]
        left, right = (np.floor(one.clip(-63, 63) + 0.5) for one in values)
        costs = abs(left[:, None] - right).sum(axis=2).clip(max=255)

        floor, gain = WEIGHTS[view]
        distance = gain * cyclic_warp(costs) / POINTS / math.hypot(floor, complexity)
        nearness += max(distance, 1e-12) ** -6
        total += 0.04 * distance
    total += nearness ** (-1 / 6)
    return math.exp(0.05 - math.hypot(total, 0.05)) * size_factor(a, b, scale)


def stretched(points: Points) -> Points:
    """Squeezed along its long axis, 0.6 of the way to equal axes."""
    centred = points - points.mean()
    axis = (centred**2).sum() / (abs(centred) ** 2).sum()
    ratio = ((1 + min(abs(axis), 0.999)) / (1 - min(abs(axis), 0.999))) ** 0.3
    return resampled(
        points - points.conj() * np.sign(axis) * (ratio - 1) / (ratio + 1), POINTS, True
    )


def energies(outline: Outline) -> Reals:
    """The fourth root of the energy, in bands of frequency, of channels that are even or odd."""
    angles = math.tau * (np.arange(12) + 0.5) / 12
    waves = [np.ones(12), *(wave(k * angles) for k in (1, 2, 3) for wave in (np.cos, np.sin))]

    def contexts(points: Points) -> Reals:
        roots = np.sqrt(soft_contexts(points, 5, 12, (0.115, 1.7)) / 12)
        return np.asarray(roots @ np.transpose(waves)).reshape(POINTS, -1)

    base = Base(outline)
    heights = channels(base.samples("bends"), "bends")
    signals = [
        103 * contexts(base.samples("plain")),
        37 * contexts(stretched(base.samples("body"))),
        0.5 * (heights + heights[:, ::-1] * np.repeat([1, -1], 8)),
    ]
    power = abs(np.fft.fft(np.hstack(signals), axis=0)[:32] / POINTS) ** 2
    peaks = [0, 1, 2, 3, 4.5, 6.5, 9, 13, 19, 32]
    bands = np.array([np.interp(np.arange(32), peaks, one) for one in np.eye(10)[:9]])
    return np.asarray((bands @ power + 1e-4).ravel() ** 0.25)


def embed(shapes: ss.io.Source) -> Reals:
    """The twin of `shapeseek.embed`."""
    with (files("shapeseek") / "signature.npy").open("rb") as file:
        projection = np.load(file).astype(float)
    rows = [projection @ np.append(energies(Outline(shape)), -1) for shape in ss.read(shapes)]
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))
