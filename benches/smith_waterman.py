"""Accuracy, calibration and memory of Chen, Feris and Turk's method."""

import ctypes
import time
from itertools import product
from pathlib import Path

import _calibration
import _sections
import numpy as np
from _data import folder, labelled

import shapeseek as ss
from shapeseek.methods import SmithWaterman

NAME = "smith-waterman"


def accuracy() -> None:
    for name in ("mpeg7", "kimia99"):
        shapes, labels = labelled(name)
        found = ss.evaluate(ss.pairwise(shapes, method=NAME), labels)
        print(f"{name}: bullseye {100 * found.bullseye:.2f}, hits by rank {sum(found.hits)}")


def variants() -> None:
    """The paper's other settings."""
    print(f"\n{'':28}Kimia-99  Kimia-216")
    for title, method in {
        "TA and DAS3, 100 even points": SmithWaterman(),
        "170 even points": SmithWaterman(points=170),
        "170 key points": SmithWaterman(points=170, key_points=True),
        "100 key points": SmithWaterman(key_points=True),
        "TA and DAS": SmithWaterman(rays=1),
        "DAS alone": SmithWaterman(turning=False, rays=1),
        "DAS3 alone": SmithWaterman(turning=False),
        "TA alone": SmithWaterman(rays=0),
    }.items():
        sets = [labelled(name) for name in ("kimia99", "kimia216")]
        hits = [sum(ss.evaluate(ss.pairwise(s, method=method), labels).hits) for s, labels in sets]
        print(f"{title:28}{hits[0]:8}{hits[1]:11}")


def search(queries: int = 200) -> None:
    """What the rough passes lose, for queries that are posed anew."""
    damages = {
        "whole": lambda shape, seed: ss.datasets.add_noise(shape, seed=seed),
        "30% hidden": lambda shape, seed: ss.datasets.occlude(shape, 0.3, seed=seed),
        "40% arcs": lambda shape, seed: ss.datasets.fragment(shape, 0.4, seed=seed),
    }
    collections = {name: labelled(name)[0] for name in ("mpeg7", "cells")}
    collections["jigsaw"] = list(ss.read(folder("jigsaw") / "shapes"))
    print(f"\nOf {queries} queries, those with the exhaustive top 10; times as fast as exhaustive")
    for (name, shapes), (kind, damage) in product(collections.items(), damages.items()):
        seeded = enumerate(shapes[:queries], 2000)
        asked = [ss.datasets.pose(damage(one, seed), seed=seed) for seed, one in seeded]
        index, tops, seconds = ss.Index(shapes), [], []
        for exhaustive in (True, False):
            start = time.process_time()
            found = index.search_many(asked, method=NAME, exhaustive=exhaustive, threads=1)
            seconds.append(time.process_time() - start)
            tops.append([[hit.id for hit in hits] for hits in found])
        same = sum(full == quick for full, quick in zip(*tops, strict=True))
        print(f"{name:8}{kind:12}{same:5}{seconds[0] / seconds[1]:7.1f}", flush=True)


def calibration() -> None:
    _calibration.report(NAME, queries=280, extra=("olives",))


def occlusion() -> None:
    """The paper's section 4.5, and its K and lambda from 500 unrelated pairs."""
    shapes, labels = labelled("kimia99")
    pairs = np.random.default_rng(0).integers(len(shapes), size=(1000, 2))
    unrelated = pairs[labels[pairs[:, 0]] != labels[pairs[:, 1]]][:500]
    raw = [ss.match(shapes[a], shapes[b], NAME).segments[0].score for a, b in unrelated]
    for method in ("regression", "likelihood"):
        print(f"\n{method}: {ss.stats.fit_karlin_altschul(raw, 100, 100, method=method)}", end="")

    print("\n\n50 generated hands against their originals\nhidden  median p  largest p  under 0.01")
    hands = [ss.datasets.hand(seed) for seed in range(50)]
    for share in (0.1, 0.2, 0.3, 0.4, 0.5):
        hidden = [
            ss.datasets.pose(ss.datasets.occlude(one, share, seed=i), seed=i)
            for i, one in enumerate(hands)
        ]
        p = np.array([ss.match(*pair, NAME).p_value for pair in zip(hidden, hands, strict=True)])
        print(f"{share:6.0%}{np.median(p):10.1e}{p.max():11.1e}{np.mean(p < 0.01):12.0%}")


def memory() -> None:
    """How far a search raises the resident memory of a process that holds the index (Linux)."""

    def kilobytes(field: str) -> int:
        return int(Path("/proc/self/status").read_text().partition(field)[2].split()[0])

    print()
    query, decoys = ss.datasets.hand(0), ss.datasets.decoys()
    for count in (2_000, 20_000, 100_000):
        index = ss.Index([decoys[i % len(decoys)].renamed(None) for i in range(count)])
        index.search(query, method=NAME)
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = kilobytes("VmRSS:")
        index.search(query, method=NAME, exhaustive=True)
        print(f"{count:8,} targets: {kilobytes('VmHWM:') - before:6,} kB")


if __name__ == "__main__":
    _sections.run(__doc__, accuracy, variants, search, calibration, occlusion, memory)
