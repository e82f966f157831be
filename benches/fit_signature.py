"""Fit the signature's projection on generated shapes, and write it into the package.

Each of several thousand varied outlines gets a relative: bent, squashed and perhaps dented. The
projection plays down the directions in which relatives differ, then keeps the principal
components. No real shape and no label is used. Raise SIGNATURE_VERSION when the result changes.
"""

from pathlib import Path

import numpy as np

import shapeseek as ss
from shapeseek import _core
from shapeseek.reference.outlines import Outline, smoothed, tangents

PAIRS = 6000
LENGTH = 96

# Added to the variance of relatives in every direction, in means of it. Less trusts the
# generated deformations more.
SHRINKAGE = 5.0


def as_shape(points: np.ndarray) -> ss.Shape:
    return ss.Shape(np.column_stack([points.real, points.imag]))


def squashed(shape: ss.Shape, most: float, rng: np.random.Generator) -> np.ndarray:
    turned = Outline(shape).unsmoothed(400) * np.exp(2j * np.pi * rng.random())
    return turned.real * np.exp(rng.uniform(-most, most)) + 1j * turned.imag


def dented(
    points: np.ndarray, count: int, depth: float, width: float, rng: np.random.Generator
) -> np.ndarray:
    """With spikes, or cracks if the depth is negative: evenly spaced and equal, or neither."""
    outward = -1j * tangents(smoothed(points, 0.02, closed=True), closed=True)
    even = rng.random() < 0.5
    places = rng.random() + np.arange(count) / count if even else rng.random(count)
    depths = depth * (np.ones(count) if even else rng.uniform(0.4, 1, count))
    apart = (np.arange(len(points))[:, None] / len(points) - places + 0.5) % 1 - 0.5
    return points + outward * (np.exp(-((apart / width) ** 2)) @ depths)


def relatives(shape: ss.Shape, rng: np.random.Generator) -> tuple[ss.Shape, ss.Shape]:
    points = squashed(
        ss.datasets.cover(shape, seed=rng) if rng.random() < 0.25 else shape, 0.8, rng
    )
    if rng.random() < 0.4:
        points = dented(
            points, rng.integers(1, 9), rng.uniform(-0.5, 1.2), rng.uniform(0.004, 0.03), rng
        )
    first = ss.datasets.bend(as_shape(points), rng.uniform(0.01, 0.15), seed=rng)
    points = squashed(first, 0.3, rng)
    if rng.random() < 0.3:
        points = dented(
            points, rng.integers(1, 5), rng.uniform(-0.5, 0.4), rng.uniform(0.003, 0.015), rng
        )
    return first, ss.datasets.bend(as_shape(points), rng.uniform(0.01, 0.12), seed=rng)


def training_energies() -> np.ndarray:
    """(pair, side, energy)."""
    rng = np.random.default_rng(0)
    shapes = [one for shape in ss.datasets.decoys(PAIRS) for one in relatives(shape, rng)]
    return _core.signatures(shapes, None, (1, None)).reshape(PAIRS, 2, -1).astype(float)


def fit(energies: np.ndarray, length: int = LENGTH, shrinkage: float = SHRINKAGE) -> np.ndarray:
    mean = energies.mean(axis=(0, 1))
    unit = (energies - mean) / np.linalg.norm(energies - mean, axis=2, keepdims=True)
    variances, axes = np.linalg.eigh(np.cov((unit[:, 0] - unit[:, 1]).T))
    damped = axes / np.sqrt(variances / variances.mean() + shrinkage)
    components = np.linalg.eigh(np.cov((np.concatenate(unit) @ damped).T))[1][:, ::-1][:, :length]
    weights = (damped @ components).T.astype(np.float16)
    return np.column_stack([weights, weights.astype(float) @ mean]).astype(np.float16)


if __name__ == "__main__":
    np.save(Path(__file__).parents[1] / "python/shapeseek/signature.npy", fit(training_energies()))
