"""The real data sets, from the folder named by SHAPESEEK_DATA."""

import csv
import os
import sys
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
    found = ss.read(folder(name) / "shapes")
    shapes = [found[i] for i in np.random.default_rng(0).permutation(len(found))]
    return shapes, np.array([classes[shape.id] for shape in shapes])
