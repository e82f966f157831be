"""Nameless families of outlines, which give the decoys the variety of a real collection."""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator

from .._polyline import Curve, Path
from ._curves import arched, blob, rounded
from ._kinds import Drawing
from ._skeleton import Skeleton


def _stretched(curve: Curve, rng: Generator, most: float) -> Curve:
    return curve + curve.real * (math.pow(most, rng.random()) - 1)


def draw_blob(build: Generator, joints: Generator, points: int) -> Curve:
    lumps, depth = int(build.integers(4, 14)), build.uniform(0.12, 0.4)
    return _stretched(blob(build, points, lumps=lumps, depth=depth), build, 2)


def draw_oval(build: Generator, joints: Generator, points: int) -> Curve:
    """An egg, a seed or a pebble, with a slightly uneven margin."""
    outline = blob(build, points, lumps=int(build.integers(4, 24)), depth=build.uniform(0.02, 0.08))
    egg = outline + 1j * outline.imag * outline.real * build.uniform(0, 0.35)
    return _stretched(egg, build, 2.5)


def draw_polygon(build: Generator, joints: Generator, points: int) -> Curve:
    sides = int(build.integers(3, 11))
    angles = (np.arange(sides) + build.uniform(-0.22, 0.22, sides)) * (2 * np.pi / sides)
    corners = build.uniform(1 - 0.07 * sides, 1, sides) * np.exp(1j * angles)
    return _stretched(corners, build, 2)


def draw_star(build: Generator, joints: Generator, points: int) -> Curve:
    """A star with sharp rays, or a flower with round ones."""
    rays = int(build.integers(3, 10))
    radii = np.tile([1, build.uniform(0.2, 0.65)], rays) * build.uniform(0.85, 1.15, 2 * rays)
    angles = np.arange(2 * rays) * (np.pi / rays) + build.uniform(0, 0.4) * radii
    return rounded(radii * np.exp(1j * angles), int(build.choice([0, 3])))


def draw_turned(build: Generator, joints: Generator, points: int) -> Curve:
    """A profile mirrored about its axis, as of a bottle, a bell or a chess piece."""
    count = int(build.integers(3, 8))
    side = build.uniform(0.08, 0.7, count) + 1j * np.linspace(0, build.uniform(1.2, 3), count)
    side = side.repeat(build.integers(1, 3, count))
    return rounded(np.concatenate([side, -side[::-1].conj()]), 3)


def draw_strip(build: Generator, joints: Generator, points: int) -> Curve:
    """A long form, straight or curled, as of a bone, a spoon or a horseshoe."""
    along = np.linspace(-1, 1, 7)
    upper, lower = build.uniform(0.04, 0.14, 7) * build.uniform(1, 1.8, (2, 7))
    outline = rounded(np.concatenate([along + 1j * upper, (along - 1j * lower)[::-1]]), 3)
    return arched(Path(outline).even(points), 2.4 * build.random() ** 2)


def draw_animal(build: Generator, joints: Generator, points: int) -> Curve:
    """A trunk with legs, a neck, a head and a tail, from the side."""
    figure = Skeleton()
    trunk, chest, rump, leg, thick = build.uniform(
        (0.35, 0.2, 0.2, 0.2, 0.06), (0.6, 0.38, 0.38, 0.45, 0.1)
    )
    figure.bone(-trunk, trunk, chest, rump)
    for hip, stride in ((-trunk, -0.3), (-0.7 * trunk, 0.2), (0.7 * trunk, -0.2), (trunk, 0.3)):
        turns = (np.pi + stride + joints.uniform(-0.2, 0.2), joints.uniform(-0.4, 0.4))
        figure.limb(hip - 0.1j, turns, (leg + 0.1, leg), (1.7 * thick, thick, 0.8 * thick))
    neck = build.uniform((0.3, 0.2), (0.8, 0.35)).tolist()
    figure.limb(-trunk, joints.uniform(0.3, 1.4, 2).tolist(), neck, (0.2, 0.13, 0.08))
    figure.limb(trunk, (-joints.uniform(0.7, 2),), (build.uniform(0.3, 0.8),), (0.08, 0.05))
    return figure.outline(points)


def draw_limbed(build: Generator, joints: Generator, points: int) -> Curve:
    """A body with limbs all round, as of a person, a bird or a beetle."""
    figure = Skeleton()
    trunk, girth = build.uniform((0.0, 0.18), (0.45, 0.4))
    figure.bone(-1j * trunk, 1j * trunk, girth, girth * build.uniform(0.6, 1.1))
    limbs = int(build.integers(2, 8))
    for turn in (np.arange(limbs) + build.uniform(-0.3, 0.3, limbs)) * (2 * np.pi / limbs):
        length, thick = build.uniform((0.25, 0.07), (0.6, 0.17))
        turns = (turn, joints.uniform(-0.8, 0.8))
        taper = (1.4 * thick, thick, build.uniform(0.05, thick))
        figure.limb(1j * trunk * np.cos(turn), turns, (length + girth / 2, length), taper)
    return figure.outline(points)


FORMS: dict[str, Drawing] = {
    "blob": draw_blob,
    "oval": draw_oval,
    "polygon": draw_polygon,
    "star": draw_star,
    "turned": draw_turned,
    "strip": draw_strip,
    "animal": draw_animal,
    "limbed": draw_limbed,
}
