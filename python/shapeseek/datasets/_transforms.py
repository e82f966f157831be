"""Seeded changes to any outline. Each keeps the shape's id, metadata and `y_down`."""

from __future__ import annotations

import cmath
import math

import numpy as np

from .._errors import ShapeError
from .._polyline import Path, curve_of, signed_area
from .._shape import Shape
from ._curves import Seed, redrawn, smooth_noise

# A random pose scales by between the inverse of this and this.
MAX_SCALE = 2.0

# The width of the Gaussian that smooths noise, as a share of the outline's length.
NOISE_WIDTH = 1 / 500

# Noise needs two points to that width.
NOISE_POINTS = 1000

# The waves of a bend: how many, and their range of radians per root-mean-square radius.
BEND_WAVES = 4
BEND_FREQUENCIES = (0.8, 2.5)


def pose(
    shape: Shape,
    *,
    angle: float | None = None,
    scale: float | None = None,
    shift: tuple[float, float] | None = None,
    mirror: bool | None = False,
    seed: Seed = 0,
) -> Shape:
    """Flip x if `mirror`, turn and scale about the origin, then shift.

    Whatever is `None` is drawn at random.

    Parameters
    ----------
    shape
        The outline to move. Its points keep their order.
    angle
        Degrees from +x toward +y; at random, any.
    scale
        At random, from 0.5 to 2, as often under 1 as over.
    shift
        At random, up to the shape's own extent along each axis.
    mirror
        At random, half of the time.
    seed
        A number, or a NumPy generator to draw from.

    Examples
    --------
    >>> triangle = Shape([(1, 0), (3, 0), (1, 1)])
    >>> pose(triangle, angle=90, scale=2, shift=(5, 0)).points.round().tolist()
    [[5.0, 2.0], [5.0, 6.0], [3.0, 2.0]]
    """
    turn, size, x, y, flip = np.random.default_rng(seed).uniform(-1, 1, 5)
    angle = 180 * turn if angle is None else angle
    scale = MAX_SCALE**size if scale is None else scale
    if not scale > 0:
        raise ShapeError(f"scale must be positive, not {scale}")
    offset = (
        complex(x, y) * np.ptp(shape.points, axis=0).max() if shift is None else complex(*shift)
    )
    curve = curve_of(shape)
    if flip > 0 if mirror is None else mirror:
        curve = -curve.conj()
    moved = curve * cmath.rect(scale, math.radians(angle)) + offset
    return redrawn(shape, moved, closed=shape.closed)


def add_noise(shape: Shape, amount: float = 0.003, *, seed: Seed = 0) -> Shape:
    """Roughen an outline with Gaussian noise, smoothed over 1/500 of its length.

    The noise is in proportion to the shape given, so add it before cutting a `fragment`.

    Parameters
    ----------
    shape
        The outline. It is resampled evenly, at 1,000 points if it has fewer.
    amount
        The standard deviation of each coordinate after smoothing, over the square root of the
        area. An open curve counts as the circle with the same spread about its centre.
    seed
        A number, or a NumPy generator to draw from.
    """
    given = curve_of(shape)
    count = max(len(given), NOISE_POINTS)
    curve = Path(given, closed=shape.closed).even(count)
    area = abs(signed_area(given)) if shape.closed else np.pi * curve.var()
    noise = smooth_noise(count, NOISE_WIDTH * count, np.random.default_rng(seed))
    return redrawn(shape, curve + amount * np.sqrt(area) * noise, closed=shape.closed)


def fragment(shape: Shape, share: float = 0.3, *, jitter: float = 0.1, seed: Seed = 0) -> Shape:
    """An open arc of an outline, from a random start.

    Parameters
    ----------
    shape
        The outline to cut from.
    share
        The arc's share of the outline's length, between 0 and 1.
    jitter
        The share is multiplied by a random factor within this much of 1.
    seed
        A number, or a NumPy generator to draw from.
    """
    _check_share(share)
    if not 0 <= jitter < 1:
        raise ShapeError(f"jitter must be at least 0 and under 1, not {jitter}")
    rng = np.random.default_rng(seed)
    share = rng.uniform(share * (1 - jitter), min(share * (1 + jitter), 1))
    start = rng.uniform(0, 1 if shape.closed else 1 - share)
    arc = Path(curve_of(shape), closed=shape.closed).run(start, share)
    return redrawn(shape, arc, closed=False)


def occlude(shape: Shape, share: float = 0.3, *, seed: Seed = 0) -> Shape:
    """Replace a run of an outline, from a random start, by its chord.

    The chord may cross what is left of a concave outline.

    Parameters
    ----------
    shape
        The outline. An open curve keeps both of its ends.
    share
        The run's share of the outline's length, between 0 and 1.
    seed
        A number, or a NumPy generator to draw from.
    """
    _check_share(share)
    start = np.random.default_rng(seed).uniform(0, 1 if shape.closed else 1 - share)
    path = Path(curve_of(shape), closed=shape.closed)
    if shape.closed:
        kept = path.run((start + share) % 1, 1 - share)
    else:
        before, after = path.shares < start, path.shares > start + share
        chord = path.at([start, start + share])
        kept = np.concatenate([path.vertices[before], chord, path.vertices[after]])
    return redrawn(shape, kept, closed=shape.closed)


def bend(shape: Shape, amount: float = 0.1, *, seed: Seed = 0) -> Shape:
    """Deform a shape smoothly, by a few random shear waves in turn.

    A shear keeps area and cannot fold the plane, so a finely sampled outline stays simple.

    Parameters
    ----------
    shape
        The outline. Its points move, and none is added.
    amount
        About how far a point moves, over the points' root-mean-square distance from their centre.
    seed
        A number, or a NumPy generator to draw from.
    """
    curve = curve_of(shape)
    spokes = curve - curve.sum() / len(curve)
    radius = math.sqrt(np.vdot(spokes, spokes).real / len(curve))
    height = amount * radius * math.sqrt(2 / BEND_WAVES)
    slow, fast = BEND_FREQUENCIES
    moved = spokes.copy()
    for heading, pitch, phase in np.random.default_rng(seed).random((BEND_WAVES, 3)).tolist():
        across = cmath.rect(1, math.tau * heading)
        frequency = (slow + pitch * (fast - slow)) / radius
        wave = np.sin((moved * (frequency / across)).imag + math.tau * phase)
        moved += wave * (height * across)
    return redrawn(shape, curve + (moved - spokes), closed=shape.closed)


def _check_share(share: float) -> None:
    if not 0 < share < 1:
        raise ShapeError(f"share must be between 0 and 1, not {share}")
