"""Silhouettes that a person would recognise.

The numbers here are proportions of drawings, in units of about half the figure's length.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .._errors import ShapeError
from .._polyline import Curve, Path, rows_of
from .._shape import Shape
from ._curves import arched, rounded
from ._skeleton import Skeleton

POINTS = 300

# With fewer, fingers and teeth fall between the points.
MIN_POINTS = 100

# Draws one individual from the first generator, and its posture from the second.
Drawing = Callable[[Generator, Generator, int], Curve]


def draw_hand(build: Generator, joints: Generator, points: int) -> Curve:
    figure = Skeleton()
    width, stoutness, reach, wrist = build.uniform((0.9, 0.85, 0.85, 0.1), (1.15, 1.1, 1.15, 0.5))
    spread = joints.uniform(0.8, 1.4)
    radius = 0.095 * stoutness * width
    knuckles = (-0.33 + 0.4j, -0.11 + 0.46j, 0.11 + 0.43j, 0.32 + 0.33j)
    fan = np.array([0.17, 0.0, -0.17, -0.4]) * spread + joints.uniform(-0.06, 0.06, 4)
    lengths = np.array([0.78, 0.87, 0.79, 0.6]) * reach * build.uniform(0.92, 1.08, 4)
    for knuckle, turn, length in zip(knuckles, fan, lengths, strict=True):
        root = complex(knuckle.real * width, knuckle.imag)
        figure.bone(complex(0.45 * root.real, -0.3), root - 0.06j, 0.2, 1.3 * radius)
        curl = joints.uniform(-0.08, 0.08)
        taper = (radius, 0.93 * radius, 0.75 * radius)
        figure.limb(root, (turn, curl), (0.55 * length, 0.45 * length), taper)
    thumb = joints.uniform((0.8, -0.35), (1.2, 0.2)).tolist()
    figure.limb(-0.15 - 0.25j, thumb, (0.52 * width, 0.36 * reach), (0.22, 1.2 * radius, radius))
    figure.limb(-0.3j, (np.pi + joints.uniform(-0.2, 0.2),), (wrist,), (0.3 * width, 0.27 * width))
    return figure.outline(points)


def draw_tool(build: Generator, joints: Generator, points: int) -> Curve:
    figure = Skeleton()
    scissors = build.random() < 0.5
    opening = joints.uniform(0.25, 0.55)
    if scissors:
        jaw, handle, thick, hook, loop = build.uniform(
            (0.8, 0.55, 0.06, 0.0, 0.13), (1.4, 0.8, 0.1, 0.1, 0.2)
        )
        bow, tip, grip = -0.25, 0.028, 0.045
    else:
        jaw, handle, thick, hook, bow = build.uniform(
            (0.4, 1.0, 0.1, 0.0, 0.2), (0.75, 1.5, 0.15, 0.6, 0.45)
        )
        loop, tip, grip = 0.0, build.uniform(0.03, 0.06), build.uniform(0.06, 0.085)
    figure.disc(0, 1.35 * thick)
    for side in (1, -1):
        turns = (side * (opening + hook / 2), -side * hook)
        figure.limb(0, turns, (jaw / 2, jaw / 2), (thick, 0.8 * thick, tip))
        turns = (np.pi + side * (opening + 0.1), -side * bow)
        end = figure.limb(0, turns, (0.45 * handle, 0.55 * handle), (0.7 * thick, grip, grip))
        if scissors:
            figure.bone(end, end * (1 + 0.12 / abs(end)), loop, loop)
    return figure.outline(points)


def draw_fish(build: Generator, joints: Generator, points: int) -> Curve:
    back, belly, waist, snout = build.uniform((0.2, 0.18, 0.05, 0.35), (0.55, 0.5, 0.1, 0.75))
    tail, span, fork = build.uniform((0.3, 0.22, -0.2), (0.55, 0.5, 0.65))
    dorsal, front, base, rake = build.uniform((0.12, -0.35, 0.3, 0.1), (0.4, -0.1, 0.6, 0.4))
    pelvic, anal = build.uniform(0.1, 0.25, 2)

    def flank(x: float, depth: float) -> complex:
        profile = np.interp(x, (-0.85, -0.45, 0.0, 0.4, 0.8), (snout, 0.95, 1, 0.65, 0))
        return complex(x, np.copysign(waist, depth) * (1 - profile) + depth * profile)

    def fin(x: float, length: float, height: float, depth: float) -> list[complex]:
        root, heel = flank(x, depth), flank(x + length, depth)
        tip = root + complex(rake * 0.5 + 0.3 * length, height)
        return [root, root, tip, tip, heel + complex(0.08, 0.4 * height), heel, heel]

    upper, lower = complex(0.85 + tail, span), complex(0.85 + tail, -span)
    corners = [
        *(-1.08 + 0j, flank(-0.85, back), flank(-0.5, back)),
        *fin(front, base, dorsal, back),
        *(flank(0.8, back), 0.92 + 1.3j * waist, upper, upper),
        0.85 + tail * (1 - fork),
        *(lower, lower, 0.92 - 1.3j * waist, flank(0.8, -belly)),
        *fin(0.25, 0.25, -anal, -belly)[::-1],
        flank(0.05, -belly),
        *fin(-0.35, 0.16, -pelvic, -belly)[::-1],
        *(flank(-0.55, -belly), flank(-0.85, -belly), -1.08 - 0.03j),
    ]
    return arched(rounded(np.array(corners), 3), joints.uniform(-0.35, 0.35))


def draw_leaf(build: Generator, joints: Generator, points: int) -> Curve:
    width, widest, point, stalk = build.uniform((0.3, 0.6, 0.8, 0.25), (0.7, 1.15, 1.4, 0.6))
    along = np.linspace(0, 1, 160)[1:-1]
    half = width * np.sin(np.pi * along**widest) ** (0.7 + along * (point - 0.7))
    lean = 0.0
    margin = build.integers(3)
    if margin == 1:  # toothed, like a birch
        half *= 1 + 0.14 * (along * build.integers(8, 14) % 1 - 0.5)
        lean = 0.25
    elif margin == 2:  # lobed, like an oak
        lobes = np.abs(np.sin(np.pi * along * build.integers(4, 7)))
        half *= 1.1 - build.uniform(0.35, 0.6) * (1 - lobes)
        lean = 0.45
    thick = 0.028
    blade = 2 * along - 1 + lean * half + 1j * (half + thick * (1 - along))
    side = np.concatenate([np.linspace(-1 - stalk, -1, 8) + 1j * thick, blade])
    other = side.real + 1j * side.imag * -build.uniform(0.85, 1.0)
    return 1j * arched(np.concatenate([side, [1], other[::-1]]), joints.uniform(-0.4, 0.4))


def draw_key(build: Generator, joints: Generator, points: int) -> Curve:
    head, squareness, length, half = build.uniform((0.36, 1.6, 1.1, 0.11), (0.52, 4, 1.6, 0.15))
    lever = build.random() < 0.35
    half *= 0.55 if lever else 1
    neck = 1.4 * half
    angles = np.linspace(1, 2 * np.pi / np.arcsin(neck / head) - 1, 48) * np.arcsin(neck / head)
    radii = (abs(np.cos(angles)) ** squareness + abs(np.sin(angles)) ** squareness) ** (
        -1 / squareness
    )
    bow = head * (radii * np.exp(1j * angles) - 1)
    cuts = build.integers(2, 4) if lever else build.integers(4, 7)
    if lever:  # a flag with square wards, at the end of a thin shank
        edges = np.linspace(length - 0.55, length - 0.08, 2 * cuts).repeat(2)
        depths = build.uniform(0.3, 0.38, 2 * cuts - 1)
        depths[1::2] *= build.uniform(0.3, 0.7, cuts - 1)
        bit = edges - 1j * (half + np.concatenate([[0], depths.repeat(2), [0]]))
        tip = [length - 1j * half, length + 1j * half]
    else:  # V-shaped cuts along a flat blade
        depths = np.full(2 * cuts + 1, half)
        depths[1::2] *= build.uniform(-0.2, 0.55, cuts)
        bit = np.linspace(0.3, length - 0.15, 2 * cuts + 1) - 1j * depths
        tip = [length + 0.2j * half, length - 0.1 + 1j * half]
    shoulder = np.array([0.15 + 1j * neck, 0.15 + 1j * half])
    return np.concatenate([bow, shoulder.conj(), bit, tip, shoulder[::-1]])


DRAWINGS: dict[str, Drawing] = {
    "hand": draw_hand,
    "tool": draw_tool,
    "fish": draw_fish,
    "leaf": draw_leaf,
    "key": draw_key,
}


def generate(kind: str, seed: int, posture: int, points: int, id: str | None = None) -> Shape:
    """Individual `seed` of `kind`, in one of its postures."""
    if points < MIN_POINTS:
        raise ShapeError(f"a generated {kind} needs {MIN_POINTS} points or more, not {points}")
    stream = list(DRAWINGS).index(kind)
    build = np.random.default_rng([seed, stream, 0])
    joints = np.random.default_rng([seed, stream, 1, posture])
    outline = Path(DRAWINGS[kind](build, joints, points)).even(points)
    return Shape(rows_of(outline), id=id or f"{kind}-{seed:03}", meta={"kind": kind})


def hand(seed: int = 0, *, posture: int = 0, points: int = POINTS) -> Shape:
    """An open hand with its wrist.

    Parameters
    ----------
    seed
        Fixes the individual: the palm, and the length and width of each finger.
    posture
        Fixes the articulation: the angles of the fingers, thumb and wrist.
    points
        How many evenly spaced points the outline has, 100 or more.

    Examples
    --------
    >>> hand(3)
    <Shape 'hand-003': closed, 300 points>
    """
    return generate("hand", seed, posture, points)


def tool(seed: int = 0, *, posture: int = 0, points: int = POINTS) -> Shape:
    """Scissors or pliers, opened by `posture`. The parameters are those of `hand`."""
    return generate("tool", seed, posture, points)


def fish(seed: int = 0, *, posture: int = 0, points: int = POINTS) -> Shape:
    """A fish from the side, its spine bent by `posture`. The parameters are those of `hand`."""
    return generate("fish", seed, posture, points)


def leaf(seed: int = 0, *, posture: int = 0, points: int = POINTS) -> Shape:
    """A smooth, toothed or lobed leaf, curved by `posture`. The parameters are those of `hand`."""
    return generate("leaf", seed, posture, points)


def key(seed: int = 0, *, points: int = POINTS) -> Shape:
    """A pin or lever key. The parameters are those of `hand`, but a key has no posture."""
    return generate("key", seed, 0, points)
