"""Shapes for the tests of the index, and ways to compare what comes back."""

from functools import cache

import numpy as np

import shapeseek as ss

QUICK = ss.methods.SmithWaterman(points=32)


@cache
def _bases():
    return [
        ss.Shape(shape.points[np.linspace(0, len(shape.points), 60, False, dtype=int)])
        for shape in ss.datasets.catalogue(40)
    ]


@cache
def specimen(number):
    """A bent and posed copy of one of 40 outlines."""
    shape = ss.datasets.pose(ss.datasets.bend(_bases()[number % 40], seed=number), seed=number)
    return shape.renamed(f"s{number}", {"base": number % 40, "site": "abc"[number % 3]})


def specimens(*span):
    return [specimen(number) for number in range(*span)]


def parts(shapes):
    return [(s.id, s.points.tobytes(), s.closed, s.y_down, repr(s.meta)) for s in shapes]


def hits(matches):
    return [(m.id, m.score, m.p_value, m.e_value, m.rerank_score) for m in matches]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}
