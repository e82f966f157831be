"""Ways to draw, bend and roughen a curve."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .._polyline import Curve, rows_of
from .._shape import Shape

Seed = int | np.random.Generator


def redrawn(shape: Shape, curve: Curve, *, closed: bool) -> Shape:
    """`curve` under the id, metadata and frame of `shape`."""
    return Shape(rows_of(curve), closed=closed, id=shape.id, meta=shape.meta, y_down=shape.y_down)


def rounded(corners: Curve, passes: int) -> Curve:
    """Chaikin's corner cutting of a closed polygon. A vertex given twice stays sharp."""
    for _ in range(passes):
        step = (np.concatenate([corners[1:], corners[:1]]) - corners) / 4
        corners = np.stack([corners + step, corners + 3 * step], axis=1).ravel()
    return corners


def arched(curve: Curve, curvature: float) -> Curve:
    """`curve` with its x axis wrapped onto a circle, as when a spine bends."""
    if abs(curvature) < 1e-6:
        return curve
    bent: Curve = 1j * (curve.imag - 1 / curvature) * np.exp(1j * curvature * curve.real)
    return bent + 1j / curvature


def blob(rng: np.random.Generator, count: int, *, lumps: int, depth: float) -> Curve:
    """A smooth outline, star-shaped about 0, with its points at even angles from +x.

    The logarithm of its radius is a random series of harmonics 2 to `lumps`, of spread `depth`.
    """
    angles = np.arange(count) * (2 * np.pi / count)
    orders = np.arange(2, lumps + 1)
    sizes = rng.normal(size=len(orders)) / orders
    phases = rng.uniform(0, 2 * np.pi, len(orders))
    swell = np.cos(np.outer(angles, orders) + phases) @ sizes
    outline: Curve = np.exp(swell * (depth * np.sqrt(2 / (sizes @ sizes))) + 1j * angles)
    return outline


def filtered_noise(gain: NDArray[np.float64], rng: np.random.Generator) -> Curve:
    """Periodic noise with this spectrum, and a standard deviation of 1 in x and in y."""
    white = rng.normal(size=2 * len(gain)).view(np.complex128)
    noise: Curve = np.fft.ifft(np.fft.fft(white) * gain) / np.sqrt(np.mean(gain**2))
    return noise


def smooth_noise(count: int, width: float, rng: np.random.Generator) -> Curve:
    """Such noise at `count` points, smoothed by a Gaussian of `width` points."""
    return filtered_noise(np.exp(-2 * (np.pi * width * np.fft.fftfreq(count)) ** 2), rng)
