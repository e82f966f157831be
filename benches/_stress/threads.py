"""Threads that read, write and fork, all on one index."""

import argparse
import os
import random
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, product
from pathlib import Path

import numpy as np

import shapeseek as ss

from .stock import METHODS, deadline, hits, specimen


class Writer:
    """Adds a batch and removes an older one in turn, so each step leaves a known set of ids."""

    def __init__(self, first: int) -> None:
        numbers = count(first)
        self.batches = [[specimen(next(numbers), few=True) for _ in range(n)] for n in range(1, 6)]
        self.begun = self.done = 0

    def ids(self, steps: int) -> set[str]:
        held = range(max(steps // 2 - 2, 0), (steps + 1) // 2)
        return {shape.id for turn in held for shape in self.batches[turn % 5]}

    def step(self, index: ss.Index) -> None:
        self.begun += 1
        if self.begun % 2:
            index.add(self.batches[self.done // 2 % 5])
        else:
            index.remove(self.ids(self.done) - self.ids(self.begun))
        self.done += 1
        time.sleep(0.01)


class Crowd:
    """What threads do to one index. Every answer must fit a state that it had during the call."""

    def __init__(self, folder: Path, on_disk: bool) -> None:
        self.folder, self.writers = folder, [Writer(4000), Writer(5000)]
        # Enough for a shortlist by signature. The slower methods search only a few, in full.
        lasting = [specimen(number, few=number < 20) for number in range(3100)]
        changing = [shape for writer in self.writers for batch in writer.batches for shape in batch]
        self.index = ss.Index.create(folder / "index", lasting) if on_disk else ss.Index(lasting)
        self.shapes = {shape.id: shape for shape in [*lasting, *changing]}
        self.lasting = {shape.id for shape in lasting}
        self.queries = [*lasting[:2], *changing[::8]]
        self.scores = {}
        for method, few in [("whole", False), *product(METHODS, [True])]:
            among = [shape for shape in self.shapes.values() if shape.meta["few"] or not few]
            for query, row in zip(
                self.queries, ss.pairwise(self.queries, among, method).tolist(), strict=True
            ):
                scores = zip((shape.id for shape in among), row, strict=True)
                self.scores[method, few, query.id] = sorted(scores, key=lambda s: (-s[1], s[0]))

    def during(self, call: Callable[[], object]) -> tuple[object, Iterator[set[str]]]:
        """A call's result, and the states that the index may have had meanwhile."""
        before = [writer.done for writer in self.writers]
        result = call()
        each = [
            {frozenset(writer.ids(steps)) for steps in range(done, writer.begun + 1)}
            for writer, done in zip(self.writers, before, strict=True)
        ]
        return result, (self.lasting.union(*parts) for parts in product(*each))

    def search(self, method: str, few: bool) -> None:
        query, where = random.choice(self.queries), {"few": True} if few else None
        found, states = self.during(lambda: self.index.search(query, 8, method, where=where))

        def fits(state: set[str]) -> bool:
            ranked = [hit for hit in self.scores[method, few, query.id] if hit[0] in state]
            if found[0].e_value != found[0].p_value * len(ranked):
                return False
            if few:
                return hits(found) == ranked[:8]
            return set(hits(found)) <= set(ranked) and (query.id in state) == (
                found[0].id == query.id
            )

        assert any(map(fits, states)), f"{method} found {hits(found)} for {query.id}"

    def holds_a_state(self, call: Callable[[], list[ss.Shape]]) -> None:
        shapes, states = self.during(call)
        ids = {shape.id for shape in shapes}
        assert len(ids) == len(shapes), "a shape is there twice"
        assert ids in states, f"no state had just {ids - self.lasting}"
        assert all(np.array_equal(s.points, self.shapes[s.id].points) for s in shapes[-40:])

    def read(self) -> None:
        path = self.index.path
        self.holds_a_state(lambda: list(ss.Index.open(path) if path else self.index))

    def save(self) -> None:
        def copied() -> list[ss.Shape]:
            self.index.save(self.folder / "copy", overwrite=True)
            return list(ss.Index.open(self.folder / "copy"))

        self.holds_a_state(copied)

    def compact(self) -> None:
        self.index.compact()
        time.sleep(0.5)

    def fork(self) -> None:
        """The child has none of the other threads, whatever they were in the middle of."""
        if (child := os.fork()) == 0:
            status = 1
            try:
                signal.alarm(20)
                self.index.compact()
                status = int(self.index.search(self.queries[0], 1)[0].id != self.queries[0].id)
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == 0, f"a forked child ended with status {status}"
        time.sleep(0.5)


def threads(folder: Path, given: argparse.Namespace) -> Iterator[str]:
    warnings.filterwarnings("ignore", "This process .* is multi-threaded")
    sys.setswitchinterval(1e-4)
    for place in ("memory", "disk"):
        crowd = Crowd(folder / place, place == "disk")
        jobs = [(method, partial(crowd.search, method, True)) for method in METHODS]
        jobs += [("by signature", partial(crowd.search, "whole", False))] * 2
        jobs += [("add or remove", partial(w.step, crowd.index)) for w in crowd.writers]
        jobs += [(job.__name__, job) for job in (crowd.read, crowd.save, crowd.compact, crowd.fork)]
        calls, end = Counter(), time.monotonic() + 20 * given.size

        def repeat(name: str, job: Callable[[], None], calls: Counter = calls, end: float = end):
            while not calls[name] or time.monotonic() < end:
                job()
                calls.update([name])

        with deadline(20 * given.size + 120), ThreadPoolExecutor(len(jobs)) as pool:
            running = [pool.submit(repeat, *job) for job in jobs]
        yield from (f"{place}: {job.exception()!r}" for job in running if job.exception())
        crowd.read()
        crowd.index.verify()
        print(f"  {place}, {len(jobs)} threads:", *(f"{n} {name};" for name, n in calls.items()))
