"""Many searches, under which memory must stay flat."""

import argparse
import ctypes
import gc
import random
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from _memory import peak_megabytes

import shapeseek as ss

from .stock import METHODS, RERANKERS, specimen

# Megabytes that may be added after the first fifth. A leak of 7 bytes a search exceeds the first.
# The peak also holds the allocator's gaps, and rises with each rarer, larger search.
MOST_IN_USE, MOST_AT_PEAK = 0.5, 4


def megabytes_in_use() -> float:
    """What `malloc` has handed out (glibc), and Python's own small objects at 64 bytes each."""

    class Account(ctypes.Structure):
        _fields_ = (("counts", ctypes.c_size_t * 10),)

    gc.collect()
    account = ctypes.CDLL(None).mallinfo2
    account.restype = Account
    _, _, _, _, mapped, _, _, allocated, _, _ = account().counts
    return (mapped + allocated + 64 * sys.getallocatedblocks()) / 1e6


def memory(folder: Path, given: argparse.Namespace) -> Iterator[str]:
    shapes = [specimen(number, site=number % 2) for number in range(50)]
    indexes, total = [ss.Index(shapes), ss.Index.create(folder, shapes)], int(100_000 * given.size)
    tenths, rng = [], np.random.default_rng(given.seed)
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
            tenths.append((megabytes_in_use(), peak_megabytes()))
    kinds = ("in use", MOST_IN_USE), ("at the peak", MOST_AT_PEAK)
    for (kind, most), sizes in zip(kinds, zip(*tenths, strict=True), strict=True):
        print(f"  MB {kind} after each tenth of {total:,} searches:", *(f"{n:.1f}" for n in sizes))
        if sizes[-1] > sizes[1] + most:
            yield f"memory {kind} grew by {sizes[-1] - sizes[1]:.1f} MB after the first fifth"
