"""Generated inputs, from a seed on which no constant was chosen. Each shape knows its class."""

import os
from collections.abc import Sequence
from functools import cache

import numpy as np
from _data import even_points, labelled
from scipy import sparse
from scipy.spatial import KDTree

import shapeseek as ss
from shapeseek import datasets

SEED = 7919
POINTS = 100
CLASS_SIZE = 5

# Drawing a silhouette is slow, so classes beyond this many are strong bends of earlier ones.
DRAWN = 500

# Of the generated lists of neighbours: the size of a class, and of a list.
LISTED_CLASS, LISTED = 20, 100

_made: list[ss.Shape] = []


def member(points: np.ndarray, number: int) -> ss.Shape:
    return ss.Shape(points, id=f"s{number}", meta={"class": number // CLASS_SIZE})


def classes(shapes: Sequence[ss.Shape]) -> np.ndarray:
    return np.array([shape.meta["class"] for shape in shapes])


@cache
def _drawn(number: int) -> ss.Shape:
    kinds = datasets.hand, datasets.tool, datasets.fish, datasets.leaf, datasets.key
    return ss.Shape(even_points(kinds[number % len(kinds)](SEED + number), POINTS))


def silhouettes(count: int) -> list[ss.Shape]:
    """Distinct outlines, class by class. A longer list starts with the shorter one."""
    while len(_made) < count:
        label = len(_made) // CLASS_SIZE
        rng = np.random.default_rng([SEED, label])
        founder = datasets.bend(_drawn(label % DRAWN), 0.25, seed=rng)
        for _ in range(CLASS_SIZE):
            _made.append(member(datasets.bend(founder, 0.04, seed=rng).points, len(_made)))
    return _made[:count]


@cache
def rough(points: int, count: int = 10) -> list[ss.Shape]:
    """Lobed outlines that are rough at the scale of their spacing, as a tracing is."""
    rng, orders = np.random.default_rng(SEED), np.arange(2, 8)
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    founders = rng.normal(size=(count, len(orders), 2)) @ (1, 1j)
    shapes = []
    for number in range(count):
        lobes = founders[number // CLASS_SIZE] + rng.normal(0, 0.1, len(orders))
        swell = (np.exp(1j * np.outer(angles, orders)) @ (0.3 * lobes / orders)).real
        curve = np.exp(swell + rng.normal(0, min(2 / points, 0.005), points) + 1j * angles)
        shapes.append(member(100 * np.column_stack([curve.real, curve.imag]), number))
    return shapes


def has_data() -> bool:
    return "SHAPESEEK_DATA" in os.environ


@cache
def standard() -> list[ss.Shape]:
    """MPEG-7 or, without the data, as many generated shapes. Both are shuffled."""
    if not has_data():
        return [silhouettes(1400)[at] for at in np.random.default_rng(SEED).permutation(1400)]
    shapes, labels = labelled("mpeg7")
    return [s.renamed(s.id, {"class": str(label)}) for s, label in zip(shapes, labels, strict=True)]


def resampled(shapes: Sequence[ss.Shape], points: int = POINTS) -> list[ss.Shape]:
    return [ss.Shape(even_points(s, points), id=s.id, meta=s.meta) for s in shapes]


def posed(shape: ss.Shape, rng: np.random.Generator) -> ss.Shape:
    return datasets.pose(shape, seed=rng)


def arc(shape: ss.Shape, rng: np.random.Generator) -> ss.Shape:
    """A noisy, posed 30% of the outline."""
    return posed(datasets.fragment(datasets.add_noise(shape, seed=rng), 0.3, seed=rng), rng)


def occluded(shape: ss.Shape, rng: np.random.Generator) -> ss.Shape:
    """Noisy and posed, with 40% of the outline replaced by its chord."""
    return posed(datasets.occlude(datasets.add_noise(shape, seed=rng), 0.4, seed=rng), rng)


@cache
def torn(count: int, points: int | None = None) -> datasets.Torn:
    pieces, mates = datasets.tear(count, seed=SEED)
    return datasets.Torn(resampled(pieces, points) if points else pieces, mates)


@cache
def neighbour_lists(count: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Scores and labels of classes that are drawn out along lines, as crowded at every count."""
    rng = np.random.default_rng(SEED)
    labels = np.arange(count) // LISTED_CLASS
    kinds = labels[-1] + 1
    centres = rng.random((kinds, 6)) * 2.5 * kinds ** (1 / 6)
    along = rng.uniform(-1, 1, (count, 1)) * rng.normal(size=(kinds, 6))[labels]
    points = centres[labels] + along + rng.normal(0, 0.1, (count, 6))
    distances, nearest = KDTree(points).query(points, LISTED)
    starts = np.arange(count + 1) * LISTED
    scores = (1 / (1 + distances)).astype(np.float32)
    return sparse.csr_array((scores.ravel(), nearest.ravel(), starts), (count, count)), labels


def symmetric(side: int) -> np.ndarray:
    """Random weights from 0 to 1."""
    weights = np.random.default_rng(SEED).random((side, side))
    return (weights + weights.T) / 2


def separable(count: int) -> tuple[np.ndarray, np.ndarray]:
    """A dense matrix of random scores in which every relative beats every stranger."""
    labels = np.arange(count) // CLASS_SIZE
    scores = np.random.default_rng(SEED).random((count, count), np.float32)
    scores += labels[:, None] == labels
    return scores, labels
