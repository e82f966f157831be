"""Shapes for the tests of the index, and ways to compare what comes back."""

import datetime as dt
from decimal import Decimal
from functools import cache
from pathlib import Path
from uuid import UUID

import numpy as np

import shapeseek as ss

QUICK = ss.methods.SmithWaterman(points=32)

# The version 1 index holds this, so it cannot change.
ODD_META = {
    "numbers": [1, 1.0, True, -0.0, 10**30, float("nan"), -float("inf"), 1j, Decimal("1.10")],
    "text": ["line\nbreak\u2028", "\udcff", "\ud83d\ude00", "😀", '"$"', b"\0\xff"],
    "names": [Path("a/b.png"), UUID(int=7)],
    "nested": {"$": (1, [2, (3,)]), 4: {5}, (6,): frozenset({7}), None: None},
    "times": [
        dt.date(1, 2, 3),
        dt.datetime(2020, 1, 1, tzinfo=dt.UTC),
        dt.time(1),
        dt.timedelta(-1, 2),
    ],
    "numpy": [
        np.float32(0.1),
        np.int64(3),
        np.True_,
        np.eye(2),
        np.datetime64("2020-01"),
        np.str_("a"),
    ],
}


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
