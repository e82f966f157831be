"""Many searches, under which memory must stay flat."""

import argparse
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from _memory import peak_megabytes

import shapeseek as ss

from .stock import METHODS, RERANKERS, specimen


def memory(folder: Path, given: argparse.Namespace) -> Iterator[str]:
    shapes = [specimen(number, site=number % 2) for number in range(50)]
    indexes, total = [ss.Index(shapes), ss.Index.create(folder, shapes)], int(100_000 * given.size)
    peaks, rng = [], np.random.default_rng(given.seed)
    # Each method describes the shapes once, and the decoys once a filter leaves too few of those.
    for index, method, where in product(indexes, METHODS, [None, {"site": 0}]):
        index.search(shapes[0], method=method, where=where)[0].to_dict()
    for number in range(1, total + 1):
        shape, index = random.choice(shapes), random.choice(indexes)
        options = {
            "k": random.randint(1, 20),
            "method": random.choices(METHODS, [960, 10, 20, 8, 2])[0],
            "threads": random.randint(1, 2),
            **dict.fromkeys(random.sample(["mirror", "rotation", "scale"], number % 3), False),
        }
        rare = {
            "where": {"site": shape.meta["site"]},
            "group": "site",
            "exhaustive": True,
            "background": shapes[:12],
        }
        options |= {name: value for name, value in rare.items() if random.random() < 0.05}
        if number % 500 == 0:
            options |= {"method": "whole", "rerank": random.choice(RERANKERS)}
        noise = rng.normal(0, 1e-4 * np.ptp(shape.points), shape.points.shape)
        found = index.search(shape.points + noise + rng.uniform(-9, 9, 2), **options)
        if found[0].id != shape.id and "rerank" not in options:
            yield f"{found[0].id} came first for a copy of {shape.id}, with {options}"
        if number % 50 == 0:
            found[0].to_dict()
        if number % max(total // 10, 1) == 0:
            peaks.append(peak_megabytes())
    print(f"  peak MB after each tenth of {total:,} searches:", *(f"{mb:.1f}" for mb in peaks))
    if peaks[-1] > peaks[1] + 4:
        yield f"memory grew by {peaks[-1] - peaks[1]:.1f} MB after the first fifth"
