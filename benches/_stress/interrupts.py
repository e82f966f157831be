"""Ctrl-C in each long call."""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from _data import even_points

import shapeseek as ss

from .stock import METHODS, RERANKERS, deadline, hits, kinds, specimen

MOST_POINTS = {"partial": 512, "smith-waterman": 4096, "dp-idsc": 2048, "spectral-sc": 2048}

# Seconds. The signals come this often, the one that stops a call this late, and it has this long.
SIGNAL_INTERVAL, PATIENCE, LONGEST_DELAY = 0.02, 1.0, 1.0

SIGNALLER = f"""
import os, signal, sys, time
while os.getppid() == int(sys.argv[1]):
    os.kill(int(sys.argv[1]), signal.SIGINT)
    time.sleep({SIGNAL_INTERVAL})
"""


def interrupted(call: Callable[[], object], patience: float) -> tuple[float, bool]:
    """The longest that Ctrl-C would have waited in the first seconds of a call, and if it stopped.

    Another process sends SIGINT all the time. Python's handler runs just where KeyboardInterrupt
    would be raised: it notes the time, and raises it only once the patience has run out.
    """
    heard, raised, running = [], False, False

    def handler(*_: object) -> None:
        nonlocal raised
        if not raised:
            heard.append(time.monotonic())
            if running and heard[-1] > heard[0] + patience:
                raised = True
                raise KeyboardInterrupt

    signal.signal(signal.SIGINT, handler)
    with subprocess.Popen([sys.executable, "-S", "-c", SIGNALLER, str(os.getpid())]) as signaller:
        try:
            signal.pause()
            running = True
            call()
            running = False
        except KeyboardInterrupt:
            return max(np.diff([*heard, time.monotonic()])), True
        finally:
            running = False
            signaller.kill()
    assert not raised, "the KeyboardInterrupt was swallowed"
    return max(np.diff([*heard, time.monotonic()])), False


def repeated(size: int) -> list[ss.Shape]:
    """Many shapes at little cost, for calls whose answers are never waited for."""
    return [kinds()[number % 60].renamed(f"r{number}") for number in range(size)]


class LongCalls:
    """Calls that take seconds at the least. Their inputs are made on first use."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.few = folder, [specimen(number) for number in range(4000)]
        self.many = repeated(400_000)
        self.memory = ss.Index(self.few)
        self.disk = ss.Index.create(folder / "index", self.few)
        self.answer = hits(self.memory.search(self.few[7]))
        self.pieces = cache(lambda: ss.datasets.tear(40).pieces * 25)
        self.matrix = cache(lambda: np.random.default_rng(0).random((15_000,) * 2, np.float32))

    @cache  # noqa: B019
    def file(self, name: str) -> Path:
        from PIL import Image

        path = self.folder / name
        if name == "images":
            y, x = np.ogrid[-400:400, -400:400]
            Image.fromarray(np.hypot(x, 2 * y) < 380).save(self.folder / "oval.png")
            path.mkdir()
            for number in range(3000):
                (path / f"{number}.png").hardlink_to(self.folder / "oval.png")
        elif name == "large.png":
            y, x = np.ogrid[-5000:5000, -5000:5000]
            Image.fromarray(x.astype("i4") ** 2 < 4000**2 - y.astype("i4") ** 2).save(path)
        else:
            ss.io.write(self.many[:10_000], path)
        return path

    @cache  # noqa: B019
    def large(self) -> ss.Index:
        """Long outlines, for a merge to copy about a gigabyte."""
        points = even_points(kinds()[0], 200_000)
        return ss.Index.create(self.folder / "large", (ss.Shape(points) for _ in range(300)))

    def each(self, threads: int) -> Iterator[tuple[str, Callable[[], Callable[[], object]]]]:
        """Each name, with what makes the call ready."""
        few, many, memory, disk, new = (
            self.few,
            self.many,
            self.memory,
            self.disk,
            self.folder / "x",
        )

        def on(call: Callable[..., object], *given: object, **options: object) -> partial:
            return partial(call, *given, **options, threads=threads)

        def lined_up(method: object, pair: list = few[:2]) -> object:
            return ss.match(*pair, method, threads=threads).matrix

        for name in ("images", "large.png", "long.csv", "long.geojson"):
            yield f"read {name}", lambda name=name: on(ss.read, self.file(name))
        longest = partial(even_points, count=10_000_000)
        yield (
            "match, ten million points",
            lambda: partial(lined_up, "auto", [*map(longest, few[:2])]),
        )
        for name in METHODS:
            if name in MOST_POINTS:
                fine = replace(ss.methods.resolve(name, any_open=False), points=MOST_POINTS[name])
                yield f"match {name}, most points", lambda fine=fine: partial(lined_up, fine)
            yield f"pairwise {name}", lambda name=name: on(ss.pairwise, few, method=name)
        yield "pairwise to a file", lambda: on(ss.pairwise, disk, out=new, overwrite=True)
        yield "search, first", lambda: on(ss.Index(many).search, few[0])
        yield "search, exhaustive", lambda: on(disk.search, few[0], 9, "spectral-sc", exhaustive=1)
        yield "search_many", lambda: on(memory.search_many, few)
        yield "search_many, deep", lambda: on(memory.search_many, few[:8], 900, "spectral-sc")
        yield "neighbours", lambda: on(ss.neighbours, disk)
        yield "joins", lambda: on(ss.joins, self.pieces())
        yield "embed", lambda: on(ss.embed, many)
        yield "Index", lambda: on(ss.Index, [shape.points for shape in many])
        yield "add, in memory", lambda: on(memory.add, (shape.points for shape in many * 9))
        yield "add, on disk", lambda: on(disk.add, many)
        yield "create", lambda: on(ss.Index.create, new, many)
        yield "save, from memory", lambda: on(ss.Index(many).save, new)
        yield "save, from disk", lambda: on(self.large().save, new)
        yield "compact", lambda: on(self.large().compact)
        classifier = partial(ss.sklearn.ShapeClassifier, threads=threads)
        yield "ShapeClassifier.fit", lambda: partial(classifier().fit, many, [0, 1] * 200_000)
        yield (
            "ShapeClassifier.predict",
            lambda: partial(classifier().fit(few, [0, 1] * 2000).predict, few),
        )
        yield (
            "ShapeEmbedder",
            lambda: partial(ss.sklearn.ShapeEmbedder(threads=threads).transform, many),
        )
        if threads == 1:  # these take no `threads`
            for name in RERANKERS:
                yield name, lambda name=name: partial(getattr(ss.rerank, name), self.matrix())
            yield "evaluate", lambda: partial(ss.evaluate, self.matrix(), np.arange(15_000) // 20)

    def commands(self) -> Iterator[tuple[str, Callable[[], list[object]]]]:
        out, images = self.folder / "x.csv", partial(self.file, "images")
        yield "matrix", lambda: ["matrix", images(), "-o", out]
        yield "search", lambda: ["search", images(), self.disk.path, "-o", out]
        yield "joins", lambda: ["joins", images(), "-o", out]
        yield "index add", lambda: ["index", "add", self.disk.path, self.file("long.csv")]

    def check(self, stopped: bool) -> None:
        """Nothing was changed, or left half done, and all is still of use."""
        for index in (self.memory, self.disk, ss.Index.open(self.disk.path)):
            index.remove(index.add(kinds()[0]))
            assert len(index) == len(self.few), "an add that was stopped left shapes"
            assert hits(index.search(self.few[7])) == self.answer, "a search finds other shapes"
        for path in self.folder.glob("*/manifest.json"):
            index = ss.Index.open(path.parent)
            index.verify()
            stored = sum(file.stat().st_size for file in path.parent.glob("*.npy"))
            assert stored == index.info()["bytes"], f"files are left over in {path.parent.name}"
        if (self.folder / "x/manifest.json").exists():  # stopped only after the commit, if at all
            shutil.rmtree(self.folder / "x")
        (self.folder / "x.partial").unlink(missing_ok=True)
        assert not (stopped and list(self.folder.glob("*x*.csv*")) + list(self.folder.glob("x")))


def interrupted_command(arguments: list[object], patience: float) -> tuple[float, bool]:
    # A background job ignores SIGINT, and so would its children unless it had a handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [sys.executable, "-m", "shapeseek", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        time.sleep(1.5 * patience)
        sent = time.monotonic()
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1].decode()
    assert (process.returncode, said) == (130, ""), f"status {process.returncode}: {said}"
    return time.monotonic() - sent, True


def interrupts(folder: Path, given: argparse.Namespace) -> Iterator[str]:
    calls, delays = LongCalls(folder), {}
    for threads in (1, 2):
        jobs = [(name, ready, interrupted) for name, ready in calls.each(threads)]
        for name, words in calls.commands():
            ready = partial(lambda words, n: [*words(), "--threads", n], words, threads)
            jobs.append((f"shapeseek {name}", ready, interrupted_command))
        for name, ready, interrupt in (job for job in jobs if re.search(given.only, job[0])):
            try:
                with deadline(600):
                    delay, stopped = interrupt(ready(), PATIENCE * given.size)
                    calls.check(stopped)
            except AssertionError as error:
                yield f"{name}: {error}"
                continue
            delays.setdefault(name, []).append(f"{delay:8.2f}{' ' if stopped else '*'}")
            if delay > LONGEST_DELAY:
                yield f"{name}, on {threads} threads, kept Ctrl-C waiting for {delay:.1f} s"
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("  The longest wait in seconds, on one thread and two; * if the call ended first")
    for name, each in delays.items():
        print(f"  {name:36}", *each)
