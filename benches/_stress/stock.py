"""What the sections share."""

import faulthandler
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from _data import even_points

import shapeseek as ss

METHODS = ("whole", "partial", "smith-waterman", "dp-idsc", "spectral-sc")
RERANKERS = ("meta", "transduction", "diffusion")


@cache
def kinds() -> list[ss.Shape]:
    return [ss.Shape(even_points(shape)) for shape in ss.datasets.catalogue(60)]


def specimen(number: int, **meta: object) -> ss.Shape:
    """One of any number of different outlines."""
    rng = np.random.default_rng(number)
    points = kinds()[number % 60].points @ rng.normal(np.eye(2), 0.12)
    return ss.Shape(points, id=f"s{number}", meta={"kind": number % 60, **meta})


def hits(matches: ss.Matches) -> list[tuple[str, float]]:
    return [(match.id, match.score) for match in matches]


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """A hang ends the process, and shows where each thread was."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
