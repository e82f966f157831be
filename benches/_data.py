"""The real data sets, from the folder named by SHAPESEEK_DATA."""

import csv
import os
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np

import shapeseek as ss

OUTLINE_SETS = ("hearts", "fishes", "otoliths", "cells")


def folder(name: str) -> Path:
    if "SHAPESEEK_DATA" not in os.environ:
        sys.exit("set SHAPESEEK_DATA to the folder of data sets: see docs/benchmarks.md")
    return Path(os.environ["SHAPESEEK_DATA"], name)


@cache
def labelled(name: str) -> tuple[list[ss.Shape], np.ndarray]:
    """A set's shapes and their classes, shuffled so that ties cannot favour a class."""
    with (folder(name) / "labels.csv").open(encoding="utf-8", newline="") as table:
        classes = {row["file"]: row["class"] for row in csv.DictReader(table)}
    with warnings.catch_warnings(action="ignore", category=ss.ShapeWarning):
        found = ss.read(folder(name) / "shapes")  # one picture of MPEG-7 has two objects
    shapes = [found[i] for i in np.random.default_rng(0).permutation(len(found))]
    return shapes, np.array([classes[shape.id] for shape in shapes])


def even_points(shape: ss.Shape, count: int = 100) -> np.ndarray:
    """Evenly spaced points, as the peers want them."""
    path = np.vstack([shape.points, shape.points[:1]]) if shape.closed else shape.points
    walked = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    at = np.linspace(0, walked[-1], count, endpoint=not shape.closed)
    return np.column_stack([np.interp(at, walked, axis) for axis in path.T])


def efd(shape: ss.Shape | np.ndarray) -> np.ndarray:
    """pyefd's normalised coefficients of order 10, from a shape or its `even_points`."""
    from pyefd import elliptic_fourier_descriptors

    points = even_points(shape) if isinstance(shape, ss.Shape) else shape
    closed = np.vstack([points, points[:1]])
    return elliptic_fourier_descriptors(closed, order=10, normalize=True).ravel()
