"""Outlines that all tests share, and that every method must cope with."""

import numpy as np
from hypothesis import strategies as st

# A letter F: it has no symmetry, and nothing but right angles.
F = np.array(
    [
        (0, 0),
        (10, 0),
        (10, 40),
        (35, 40),
        (35, 50),
        (10, 50),
        (10, 70),
        (50, 70),
        (50, 80),
        (0, 80),
    ],
    dtype=float,
)


def polar(radii):
    """Points at even angles round the origin."""
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def densified(points, times):
    """The same polygon, with each edge cut into `times` parts."""
    shares = np.arange(times)[:, None] / times
    edges = np.roll(points, -1, axis=0) - points
    return (points[:, None] + shares * edges[:, None]).reshape(-1, 2)


def posed(points, degrees=0.0, scale=1.0, shift=(0.0, 0.0), mirrored=False):
    """Flip x, turn from +x toward +y, scale, shift."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (points * [-1 if mirrored else 1, 1]) @ [[cos, sin], [-sin, cos]] * scale + shift


def blob(seed, points=120):
    """A smooth random outline with no symmetry."""
    rng = np.random.default_rng(seed)
    waves = np.arange(1, 8)[:, None] * np.linspace(0, 2 * np.pi, points, endpoint=False)
    swell = rng.uniform(0.02, 0.16, (7, 1)) * np.cos(waves + rng.uniform(0, 7, (7, 1)))
    return polar(np.exp(swell.sum(axis=0)))


def polygon(seed):
    """A random polygon of a few corners."""
    rng = np.random.default_rng(seed)
    return polar(rng.uniform(0.4, 1, rng.integers(5, 12))) * [1, rng.uniform(0.5, 1)]


def looped(loops):
    """A circle that crosses itself once in each of its loops."""
    turn = np.linspace(0, 2 * np.pi, 20 * loops, endpoint=False)
    path = np.exp(1j * turn) + 2 / loops * np.exp(1j * (loops + 1) * turn)
    return np.column_stack([path.real, path.imag])


AWKWARD = {
    "F": F,
    "triangle": np.array([(0.0, 0), (4, 0), (0, 3)]),
    "equilateral": polar(np.ones(3)),
    "square": np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]),
    "rectangle": np.array([(0.0, 0), (7, 0), (7, 3), (0, 3)]),
    "circle": polar(np.ones(360)),
    "ellipse": polar(np.ones(200)) * [2, 1],
    "thin bar": np.array([(0.0, 0), (1000, 0), (1000, 1), (0, 1)]),
    "star": polar(np.tile([1, 0.4], 5)),
    "pinwheel": np.concatenate(
        [posed(np.array([(1.0, 0), (3, 1), (1, 0.7)]), 120 * i) for i in range(3)]
    ),
    "spur": np.array([(0.0, 0), (5, 0), (5, 2), (9, 3), (5, 2), (5, 4), (0, 5)]),
    "bow tie": np.array([(0.0, 0), (4, 3), (4, 0), (0, 2)]),
    "three dozen loops": looped(36),
}

seeds = st.integers(0, 2**31)
outlines = seeds.map(blob) | seeds.map(polygon)
