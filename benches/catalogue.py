"""An index too large for `speed.py` to build in its time: building, speed and recall.

    python benches/catalogue.py FOLDER [SECTION ...] [--size N] [--queries N] [--step N]

The catalogues are distinct bent copies of real outlines, at 100 points each. They are kept in
FOLDER and used again. With --step, a run adds at most that many shapes, and stops if that leaves
the catalogue short. An exhaustive scan that is interrupted goes on in the next run.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import _sections
import numpy as np
from _data import OUTLINE_SETS, even_points, labelled
from _memory import peak_megabytes
from _speed.peers import pyefd
from _speed.timing import Job, in_turn

import shapeseek as ss

OTHER_SETS = ("kimia99", "kimia216", *OUTLINE_SETS)
POINTS = 100


@cache
def outlines(*sets: str) -> list[ss.Shape]:
    shapes = [(name, shape) for name in sets for shape in labelled(name)[0] if shape.closed]
    return [ss.Shape(even_points(s, POINTS), id=f"{name}/{s.id}") for name, s in shapes]


class Catalogue:
    """Bent copies of some sets' outlines, after some shapes that go in as they are."""

    def __init__(self, folder: Path, size: int, step: int, hidden: bool = False) -> None:
        self.path = folder / f"{'hidden' if hidden else 'bent'}-{size}"
        self.log = self.path.with_suffix(".json")
        self.sets = OTHER_SETS if hidden else ("mpeg7", *OTHER_SETS)
        if not self.log.exists():
            ss.Index.create(self.path, outlines("mpeg7") if hidden else (), overwrite=True)
            self.log.write_text("[]")
        self.index = ss.Index.open(self.path)
        done = len(self.index) - (len(outlines("mpeg7")) if hidden else 0)
        if done < size:
            self.grow(range(done, min(size, done + step)))
        if done + step < size:
            sys.exit(f"{self.path} holds {len(self.index):,} shapes: run again to add more")

    def grow(self, numbers: range) -> None:
        """Add shapes from a generator, and log the time that was not spent making them."""
        bases, making = outlines(*self.sets), 0.0

        def copies() -> Iterator[ss.Shape]:
            nonlocal making
            for number in numbers:
                start, base = time.process_time(), bases[number % len(bases)]
                shape = ss.datasets.bend(base, seed=number).renamed(str(number), {"of": base.id})
                making += time.process_time() - start
                yield shape

        # Processor time, since a build is too long to have the machine to itself.
        job = pyefd(bases)
        peer = min(seconds_of(job.call) for _ in range(10)) / job.units
        seconds = seconds_of(lambda: self.index.add(copies(), threads=1)) - making
        peak = 1e6 * peak_megabytes()
        entry = {"shapes": len(numbers), "seconds": seconds, "pyefd": peer, "peak": peak}
        self.log.write_text(json.dumps([*json.loads(self.log.read_text()), entry]))

    def drawn(self, count: int, seed: int = 0) -> list[ss.Shape]:
        numbers = np.random.default_rng(seed).choice(len(self.index), count, replace=False)
        return [self.index[str(number)] for number in numbers]

    def exhaustive(self, queries: list[ss.Shape], method: str, k: int) -> list[set[str]]:
        """The ids of each query's best `k` among all full scores."""
        out, ids = self.path.with_suffix(f".{method}.npy"), self.index.ids
        scores = np.array(
            ss.pairwise(queries, self.index, method, out=out, overwrite=True, threads=1)
        )
        out.unlink()
        return [{ids[at] for at in best} for best in np.argsort(-scores)[:, :k]]


def seconds_of(call) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def posed(shapes: list[ss.Shape]) -> list[ss.Shape]:
    """Turned, scaled, mirrored half of the time, and started from another point."""
    moved = [ss.datasets.pose(shape, mirror=None, seed=seed) for seed, shape in enumerate(shapes)]
    return [ss.Shape(np.roll(s.points, 7 * at, axis=0), id=s.id) for at, s in enumerate(moved)]


def build(catalogue: Catalogue, queries: int) -> None:
    log, info = json.loads(catalogue.log.read_text()), catalogue.index.info()
    ours = sum(entry["seconds"] for entry in log) / info["shapes"]
    peer = np.mean([entry["pyefd"] for entry in log])
    print(f"  {ours * 1e6:.0f} us a shape in {len(log)} adds, pyefd {peer * 1e6:.0f} us")
    print(f"  peak memory {max(entry['peak'] for entry in log) / 1e9:.2f} GB")
    beyond = info["bytes"] / info["shapes"] - 16 * POINTS
    print(f"  {beyond:.0f} bytes a shape beyond the outlines, in {info['segments']} segments")


def opening(catalogue: Catalogue, queries: int) -> None:
    size = len(catalogue.index)
    job = Job(lambda: len(ss.Index.open(catalogue.path)), lambda found: found == size)
    print(f"  {in_turn([job], rounds=50)[0].seconds * 1e3:.2f} ms")


def speed(catalogue: Catalogue, queries: int) -> None:
    """Each query is new, so the descriptions of its shortlist are worked out in the timed call."""
    import cv2

    cv2.setNumThreads(1)
    segments = json.loads((catalogue.path / "manifest.json").read_text())["segments"]
    stored = (np.load(catalogue.path / each["points"]["name"], "r") for each in segments)
    contours = [c for p in stored for c in p.astype(np.float32).reshape(-1, POINTS, 1, 2)]
    first, *rest = posed(catalogue.drawn(queries + 1))
    index, probe = ss.Index.open(catalogue.path), first.points.astype(np.float32)[:, None]

    def searches(asked: list[ss.Shape]) -> Job:
        return Job(
            lambda: [index.search(query, method="whole", threads=1)[0] for query in asked],
            lambda best: np.mean([hit.id == hit.query_id for hit in best]) > 0.9,
            len(asked),
        )

    def loop() -> list[float]:
        return [cv2.matchShapes(probe, c, cv2.CONTOURS_MATCH_I1, 0) for c in contours]

    peer = Job(loop, lambda distances: np.isfinite(distances).all(), name="OpenCV")
    jobs = {
        "first": searches([first]),
        "new": searches(rest),
        "peer": peer,
        "again": searches(rest),
    }
    timings = in_turn(list(jobs.values()), rounds=1)
    seconds = {name: timing.seconds for name, timing in zip(jobs, timings, strict=True)}
    print(f"  cv2.matchShapes loop: {seconds['peer'] * 1e3:,.0f} ms")
    labels = {"first": "first after opening", "new": "a new query", "again": "a repeated query"}
    for name, label in labels.items():
        print(
            f"  {label}: {seconds[name] * 1e3:.0f} ms, {seconds['peer'] / seconds[name]:.1f} times"
        )


def copies(catalogue: Catalogue, queries: int) -> None:
    shapes = posed(catalogue.drawn(queries, seed=1))
    found = catalogue.index.search_many(shapes, method="whole", threads=1)
    right = sum(hits[0].id == shape.id for hits, shape in zip(found, shapes, strict=True))
    print(f"  a posed copy comes first for {right} of {queries}")


def recall(catalogue: Catalogue, queries: int) -> None:
    shapes = outlines("mpeg7")[:queries]
    expected = catalogue.exhaustive(shapes, "whole", 10)
    found = catalogue.index.search_many(shapes, threads=1)
    kept = [
        len(best & {hit.id for hit in hits}) for best, hits in zip(expected, found, strict=True)
    ]
    print(f"  {np.mean(kept) / 10:.1%} of the exhaustive top 10, over {queries} MPEG-7 shapes")


def arcs(catalogue: Catalogue, count: int) -> list[ss.Shape]:
    """Noisy, posed arcs of 30% of an outline."""
    noisy = (ss.datasets.add_noise(s, seed=at) for at, s in enumerate(catalogue.drawn(count)))
    cut = [ss.datasets.fragment(shape, 0.3, seed=at) for at, shape in enumerate(noisy)]
    return [ss.datasets.pose(arc, seed=at) for at, arc in enumerate(cut)]


def partial_speed(catalogue: Catalogue, queries: int) -> None:
    index, (first, *rest) = catalogue.index, arcs(catalogue, queries + 1)
    opened = seconds_of(lambda: index.search(first, threads=1))
    ours = seconds_of(lambda: [index.search(arc, threads=1) for arc in rest]) / queries
    full = seconds_of(lambda: index.search(rest[0], exhaustive=True, threads=1))
    print(f"  exhaustive {full:.2f} s; a new query {ours:.2f} s, {full / ours:.1f} times as fast")
    print(f"  first after opening {opened:.2f} s")


def partial_recall(catalogue: Catalogue, queries: int) -> None:
    shapes = arcs(catalogue, queries)
    expected = catalogue.exhaustive(shapes, "partial", 1)
    found = catalogue.index.search_many(shapes, threads=1)
    kept = sum(hits[0].id in best for best, hits in zip(expected, found, strict=True))
    print(f"  the exhaustive first hit is kept for {kept} of {queries}")


# Each section, with its default size and number of queries.
SECTIONS = {
    "build": (build, 1_000_000, 0),
    "open": (opening, 1_000_000, 0),
    "speed": (speed, 1_000_000, 20),
    "copies": (copies, 1_000_000, 300),
    "recall": (recall, 100_000, 70),
    "partial-speed": (partial_speed, 100_000, 3),
    "partial-recall": (partial_recall, 100_000, 40),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int)
    parser.add_argument("--queries", type=int)
    parser.add_argument("--step", type=int, default=sys.maxsize)
    given = _sections.parsed(parser, SECTIONS)
    for name in given.sections:
        section, size, queries = SECTIONS[name]
        catalogue = Catalogue(given.folder, given.size or size, given.step, hidden=name == "recall")
        print(f"{name}, {len(catalogue.index):,} shapes")
        section(catalogue, given.queries or queries)


if __name__ == "__main__":
    main()
