"""Stress: threads and forks on one index, Ctrl-C, many searches, and damaged index files.

    python benches/stress.py [SECTION ...] [--only TEXT] [--size SHARE] [--seed N]

Each section checks its answers, and the exit status is 1 if any was wrong. It needs POSIX.
"""

import argparse
import faulthandler
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import count, product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from _data import even_points

import shapeseek as ss
from shapeseek.index import _arrays

METHODS = ("whole", "partial", "smith-waterman", "dp-idsc", "spectral-sc")
MOST_POINTS = {"partial": 512, "smith-waterman": 4096, "dp-idsc": 2048, "spectral-sc": 2048}
RERANKERS = ("meta", "transduction", "diffusion")


@cache
def kinds() -> list[ss.Shape]:
    return [ss.Shape(even_points(shape)) for shape in ss.datasets.catalogue(60)]


def specimen(number: int, **meta: object) -> ss.Shape:
    """One of any number of different outlines."""
    rng = np.random.default_rng(number)
    points = kinds()[number % 60].points @ rng.normal(np.eye(2), 0.12)
    return ss.Shape(points, id=f"s{number}", meta={"kind": number % 60, **meta})


def repeated(size: int) -> list[ss.Shape]:
    """Many shapes at little cost, for calls whose answers are never waited for."""
    return [kinds()[number % 60].renamed(f"r{number}") for number in range(size)]


def hits(matches: ss.Matches) -> list[tuple[str, float]]:
    return [(match.id, match.score) for match in matches]


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """A hang ends the process, and shows where each thread was."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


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


ODD_VALUES = [None, True, -1, 0, 1, 2, 2**31, 2**64, 0.5, float("nan"), "", "x", "\0", "../a", "O"]
ODD_VALUES += ["<f4", "<i8", ">f8", "|u1", [], [0], [-1, -2], [2**40, 2], [[1]], {}, {"a": 1}]


def damage_bytes(folder: Path) -> str:
    """What a disk, a copy or a careless hand does to one file."""
    path, other = random.sample(sorted(folder.glob("*.[nj]*")), 2)
    path = folder / "manifest.json" if random.random() < 0.25 else path
    data = bytearray(path.read_bytes())
    at = random.randrange(random.choice([min(128, len(data)), len(data)]))
    span = slice(at, at + random.choice([1, 8, 4096]))
    edits = {
        "a flipped bit": (slice(at, at + 1), [data[at] ^ 1 << random.randrange(8)]),
        "zeros": (span, bytes(len(data[span]))),
        "noise": (span, random.randbytes(len(data[span]))),
        "a hole": (span, b""),
        "an insertion": (slice(at, at), random.randbytes(8)),
        "a cut": (slice(at, None), b""),
        "another's bytes": (slice(None), other.read_bytes()),
    }
    how = random.choice(
        [*edits, *edits, "gone", "a folder", "a dead link", "a looped link", "vast"]
    )
    if how in edits:
        data[edits[how][0]] = edits[how][1]
        path.write_bytes(data)
    elif how == "vast":
        os.truncate(path, 1 << 29)
    else:
        path.unlink()
        if how == "a folder":
            path.mkdir()
        elif how != "gone":
            path.symlink_to("nowhere" if how == "a dead link" else path.name)
    return f"{path.name}: {how}"


def damage_fields(folder: Path) -> str:
    """What a faulty program writes: a wrong manifest under a right checksum."""
    fields = json.loads((folder / "manifest.json").read_bytes())
    del fields["crc32"]

    def places(holder: dict | list) -> Iterator[tuple[dict | list, object]]:
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from places(holder[key])

    every = list(places(fields))
    # Each kind of field is as likely as any other, although some are far more common.
    key = random.choice(sorted({key for _, key in every}, key=str))
    holder = random.choice([holder for holder, its in every if its == key])
    alike = [each[its] for each, its in every if type(each[its]) is type(holder[key])]
    value = json.loads(json.dumps(random.choice(random.choice([ODD_VALUES, alike]))))
    if random.random() < 0.15:
        del holder[key]
        value = "nothing"
    else:
        holder[key] = value
    fields["crc32"] = zlib.crc32(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode())
    (folder / "manifest.json").write_text(json.dumps(fields))
    return f"{key} = {value!r:.60}"


def fuzz(folder: Path, given: argparse.Namespace) -> Iterator[str]:
    shapes = [specimen(number, when=(number, b"\xff")) for number in range(35)]
    known = {shape.id: shape for shape in [*shapes, specimen(99)]}
    scores = dict(zip(known, ss.pairwise(shapes[0], list(known.values()))[0].tolist(), strict=True))
    sound = ss.Index.create(folder / "sound", shapes[:28])
    sound.add(shapes[28:34])
    sound.add(shapes[34])
    sound.remove(["s5", "s9", "s30"])

    def use(index: ss.Index, expected: list[str] | None) -> None:
        """An altered manifest may rightly list other shapes, but it must be true to them."""
        ids = index.ids if expected is None else expected
        found = index.search(shapes[0], 99, background=shapes[10:20], threads=1)
        assert sorted(hits(found)) == sorted((id, scores[id]) for id in ids), "wrong scores"
        assert [shape.id for shape in index] == ids, "wrong ids"
        for shape in map(index.__getitem__, ids[:5]):
            assert shape.meta == known[shape.id].meta, "wrong metadata"
            assert np.array_equal(shape.points, known[shape.id].points), "wrong points"

    outcomes, path = Counter(), folder / "damaged"
    tracemalloc.start()
    for number in range(int(4000 * given.size)):
        random.seed(f"{given.seed} {number}")
        shutil.rmtree(path, ignore_errors=True)
        damage = damage_fields if number % 2 else damage_bytes
        how = damage(shutil.copytree(sound.path, path))
        tracemalloc.reset_peak()
        outcome = "refused on opening"
        try:
            # Large files are checked only as they are used. In half the cases, all count as large.
            at_once = 0 if number % 4 < 2 else _arrays.CHECKED_AT_ONCE
            with deadline(60), patch.object(_arrays, "CHECKED_AT_ONCE", at_once):
                index = ss.Index.open(path)
                outcome = "refused in use"
                use(index, None if number % 2 else sound.ids)
                ids = [*index.ids, *index.add(known["s99"])]
                index.compact()
                index.verify()
                use(ss.Index.open(path), ids)
                outcome = "answered rightly"
        except ss.ShapeError as error:
            if not re.match(
                f"{re.escape(str(path))}.*: .*(damaged: .|newer|not a saved)", str(error)
            ):
                yield f"case {number}, {how}: no cause in {error}"
        except BaseException as error:  # a panic is not an Exception
            if isinstance(error, KeyboardInterrupt):
                raise
            yield f"case {number}, {how}: {error!r:.200}"
        if (peak := tracemalloc.get_traced_memory()[1]) > 1e8:
            yield f"case {number}, {how}: {peak / 1e6:.0f} MB were allocated"
        outcomes[outcome] += 1
    tracemalloc.stop()
    print(" ", *(f"{times:,} {outcome};" for outcome, times in outcomes.most_common()))


# Memory comes first, since it is told by the peak of the process.
SECTIONS = {section.__name__: section for section in (memory, threads, interrupts, fuzz)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--only", default="", help="a pattern for the calls to interrupt")
    parser.add_argument("--size", type=float, default=1, help="scales the counts and the times")
    parser.add_argument("--seed", type=int, default=0)
    given, faults = parser.parse_args(), 0
    if unknown := set(given.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    for name in (name for name in SECTIONS if name in (given.sections or SECTIONS)):
        print(name, flush=True)
        random.seed(given.seed)
        with tempfile.TemporaryDirectory() as folder:
            for fault in SECTIONS[name](Path(folder), given):
                print(f"  FAULT {fault}", flush=True)
                faults += 1
    print(f"{faults} faults")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
