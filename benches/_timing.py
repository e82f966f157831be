"""Timing in turn against peers, one thread each. Machines are noisy, so a result is a ratio."""

import time
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from _data import efd, even_points

import shapeseek as ss

# Something to time, and how many units of work (pairs, shapes) one call of it does.
Job = tuple[Callable[[], object], int]


def in_turn(jobs: dict[str, Job], rounds: int = 5) -> dict[str, float]:
    """The least seconds a unit of each job, over rounds in which each runs once."""
    best = dict.fromkeys(jobs, np.inf)
    for _ in range(rounds):
        for name, (call, units) in jobs.items():
            start = time.perf_counter()
            call()
            best[name] = min(best[name], (time.perf_counter() - start) / units)
    return best


def opencv_contours(shapes: Sequence[ss.Shape]) -> list[np.ndarray]:
    return [even_points(shape).astype(np.float32)[:, None] for shape in shapes]


def opencv_shape_context(shapes: Sequence[ss.Shape], pairs: int = 12) -> Job:
    """OpenCV's shape-context distance at 100 points, a pair."""
    import cv2

    cv2.setNumThreads(1)
    extractor, contours = (
        cv2.createShapeContextDistanceExtractor(),
        opencv_contours(shapes[: pairs + 1]),
    )
    return lambda: [extractor.computeDistance(a, b) for a, b in pairwise(contours)], len(
        contours
    ) - 1


def pyefd(shapes: Sequence[ss.Shape], count: int = 50) -> Job:
    """pyefd at 100 points, a shape."""
    contours = [even_points(shape) for shape in shapes[:count]]
    return lambda: [efd(points) for points in contours], len(contours)


def pyopal() -> Job:
    """pyopal's Smith-Waterman on random proteins, 340 against 1400 of 170, a pair."""
    import pyopal

    rng, letters = np.random.default_rng(0), list("ACDEFGHIKLMNPQRSTVWY")
    query, *targets = ("".join(rng.choice(letters, n)) for n in [340] + [170] * 1400)
    aligner, database = pyopal.Aligner("BLOSUM62", 11, 1), pyopal.Database(targets)
    return lambda: aligner.align(query, database, mode="score", algorithm="sw"), len(targets)


def report(seconds: dict[str, float]) -> None:
    """Print each time, and how many times as fast it is as the first, which is the peer."""
    peer = next(iter(seconds.values()))
    print()
    for name, taken in seconds.items():
        print(f"{name:56}{taken * 1e6:12,.1f} us{peer / taken:10,.2f} x", flush=True)
