"""The ratios that the project aims for, and the same work at each instruction set."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
from _data import folder

import shapeseek as ss

from . import files, inputs, jobs, peers
from .bench import Bench, cores, duration, figure
from .timing import Job, in_turn

# pyopal's pair is one orientation of 170 points on a target that is laid out twice.
LIKE_PYOPAL = {"method": ss.methods.SmithWaterman(points=170), "mirror": False}

# The rows and columns of the matrix by which each method's pair is timed.
MATRICES = {
    "whole": (200, 400),
    "partial": (30, 100),
    "smith-waterman": (50, 100),
    "dp-idsc": (100, 100),
    "dp-sc": (100, 100),
    "dp-das": (100, 100),
    "spectral-sc": (30, 40),
    "spectral-idsc": (30, 40),
}

# Two threads against one, and AVX2 against AVX-512.
TWO_THREADS, NARROW_SHARE = 1.9, 0.4

# How many queries a round of searches has. The time of a Smith-Waterman search depends much on
# the query, so it has more, and the same ones are held against a full scan.
QUERIES, COMPARED = 20, 100


class Standard:
    """Jobs on MPEG-7, or on as many generated shapes. Each takes a number of threads."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.shapes = bench, inputs.standard()
        self.index = ss.Index(self.shapes)
        self.name = "MPEG-7" if inputs.has_data() else "1,400 generated shapes"
        self.sampled = inputs.resampled(self.shapes[:600])
        images = folder("mpeg7") / "shapes" if inputs.has_data() else None
        images = images or files.written(bench, files.png, self.shapes)
        self.images = sorted(images.iterdir())[:: 14 if bench.quick else 1]

    def search(
        self, threads: int = 1, damage: jobs.Damage | None = None, count: int = QUERIES, **options
    ) -> Job:
        """The same queries in every round: the first shapes, or damaged ones."""
        count = max(count // 10, 3) if self.bench.quick else count
        asked = jobs.queries(self.shapes, count, damage) if damage else self.shapes[:count]
        return jobs.search(self.index, asked, count, threads=threads, **options)

    def aligned(self, threads: int = 1) -> Job:
        return self.search(threads, count=COMPARED, **LIKE_PYOPAL)

    def pairwise(self, method: str, threads: int = 1, share: int = 1) -> Job:
        """`whole` gets the outlines as traced, and the others the peer's 100 points."""
        shapes, (rows, columns) = (
            self.shapes if method == "whole" else self.sampled,
            MATRICES[method],
        )
        some = shapes[: max(rows // (4 if self.bench.quick else share), 15)]
        return jobs.pairwise(some, shapes[rows : rows + columns], method, threads)

    def embed(self, threads: int = 1) -> Job:
        return jobs.embed(self.sampled[: 150 if self.bench.quick else None], threads)

    def read(self, threads: int = 1) -> Job:
        return jobs.read(self.images, peers.tracing(self.images).call(), threads)

    def joins(self, threads: int = 1) -> Job:
        return jobs.joins(inputs.torn(10 if self.bench.quick else 100), threads)

    def same_top(self) -> list[str]:
        def top(query: ss.Shape, exhaustive: bool) -> list[tuple[str, float]]:
            found = self.index.search(query, 10, exhaustive=exhaustive, **LIKE_PYOPAL)
            return [(hit.id, hit.score) for hit in found]

        asked = self.shapes[: COMPARED // 10 if self.bench.quick else COMPARED]
        same = sum(top(query, False) == top(query, True) for query in asked)
        return ["", "", _held(f"{same} of {len(asked)}", same == len(asked)), "all"]


standard = cache(Standard)


def _held(text: str, met: bool) -> str:
    return text if met else f"**{text}**"


def targets(bench: Bench) -> None:
    on = standard(bench)
    opencv, pyefd = partial(peers.shape_context, on.shapes), partial(peers.pyefd, on.shapes)

    def against(peer: Callable[[], Job], ours: Callable[[], Job], aim: float | None = None):
        def cells() -> list[str]:
            both = ours(), peer()
            mine, theirs = (timing.seconds for timing in in_turn(both, bench.rounds))
            ratio = _held(figure(theirs / mine), theirs / mine >= (aim or 1))
            beside = f"{both[1].name}, {duration(theirs)}"
            return [duration(mine), beside, ratio, f"{aim:,}" if aim else ""]

        return cells

    def pair(method: str, aim: float | None = None):
        return against(opencv, partial(on.pairwise, method), aim)

    def partial_search(damage: jobs.Damage):
        return against(opencv, partial(on.search, damage=damage, method="partial"), 500)

    def with_e_values(damage: jobs.Damage):
        search = partial(on.search, damage=damage, method="partial")
        return against(opencv, lambda: jobs.with_fields(search(), "e_value"))

    rows = {
        "`smith-waterman` at 170 points, a target in a search": against(
            peers.pyopal, on.aligned, 2
        ),
        "`smith-waterman`, queries with the exhaustive top 10": on.same_top,
        "`whole`, a pair": pair("whole", 1000),
        "`dp-idsc`, a pair": pair("dp-idsc", 500),
        "`spectral-sc`, a pair": pair("spectral-sc", 50),
        "`partial`, a target in a search for a 30% arc": partial_search(inputs.arc),
        "`partial`, the same for an outline with 40% hidden": partial_search(inputs.occluded),
        "`match` of two point arrays, with pose and p-value": against(
            opencv, lambda: jobs.match(on.sampled[:20]), 3
        ),
        "AVX2 against AVX-512, the worst of the `simd` section": partial(_narrow_share, on),
        "`smith-waterman`, with the e-values of the search read": against(
            peers.pyopal, lambda: jobs.with_fields(on.aligned(), "e_value")
        ),
        "`partial`, with the e-values read, for an arc": with_e_values(inputs.arc),
        "`partial`, the same with 40% hidden": with_e_values(inputs.occluded),
        "`smith-waterman`, the search beside parasail": against(peers.parasail, on.aligned),
        "`smith-waterman`, with `exhaustive=True`": against(
            peers.pyopal, partial(on.search, count=5, exhaustive=True, **LIKE_PYOPAL)
        ),
        "`spectral-sc`, a pair beside one orientation": against(
            partial(peers.pygmtools, on.shapes), partial(on.pairwise, "spectral-sc")
        ),
        "`embed`, a shape": against(pyefd, on.embed),
        "An inner-distance shape context": against(
            pyefd, lambda: jobs.contexts(on.sampled[:100], "idsc")
        ),
        "`read`, an image": against(partial(peers.tracing, on.images), on.read),
    }
    bench.table(
        f"On {on.name} and one thread, describing included, and mirror images too except against"
        " the aligners of proteins. A figure in bold is short of its target, or behind its peer.",
        ["Call", "Time", "Peer", "Times as fast", "Target"],
        rows,
    )
    _threads(on)


def _threads(on: Standard) -> None:
    counts = sorted({1, min(2, cores()), cores()})

    def cells(make: Callable[[int], Job]) -> list[str]:
        one, *more = (t.seconds for t in in_turn(list(map(make, counts)), on.bench.rounds))
        gains = [_held(figure(one / each), one / each >= TWO_THREADS) for each in more]
        return [duration(one), *gains]

    rows = {
        "`smith-waterman` search, a target": on.aligned,
        "`whole` search, a target": partial(on.search, method="whole"),
        "`partial` search, a target": partial(on.search, damage=inputs.arc),
        "`smith-waterman` in `search_many`": partial(
            on.search, count=COMPARED, together=True, **LIKE_PYOPAL
        ),
        "`whole` in `search_many`": partial(on.search, method="whole", together=True),
        "`partial` in `search_many`": partial(on.search, damage=inputs.arc, together=True),
        "`pairwise`, a pair": partial(on.pairwise, "whole"),
        "`embed`, a shape": on.embed,
        "`read`, an image": on.read,
        "`joins` of a generated tear, a piece": on.joins,
    }
    on.bench.table(
        f"Threads. The target is {TWO_THREADS} for two; this machine has {cores()} in all.",
        ["Call", "One thread", *(f"Times as fast on {count}" for count in counts[1:])],
        {title: partial(cells, make) for title, make in rows.items()},
    )


def _kernels(on: Standard) -> dict[str, Callable[[], Job]]:
    pairs = {f"`{name}`, a pair": partial(on.pairwise, name, share=4) for name in MATRICES}
    return pairs | {
        "`smith-waterman` search, a target": partial(on.search, **LIKE_PYOPAL),
        "`partial` search, a target": partial(on.search, damage=inputs.arc),
        "`embed`, a shape": on.embed,
        "`joins`, a piece": lambda: jobs.joins(inputs.torn(10)),
    }


def _levels(bench: Bench) -> list[str]:
    return ss.kernels.simd_levels()[: 2 if bench.quick else None]


@cache
def _by_level(on: Standard, title: str) -> dict[str, float]:
    job, levels = _kernels(on)[title](), _levels(on.bench)

    def forced(level: str) -> object:
        with ss.kernels.use_simd_level(level):
            return job.call()

    each = [replace(job, call=partial(forced, level), name=level) for level in levels]
    timings = in_turn(each, 1 if on.bench.quick else 2)
    return {level: timing.seconds for level, timing in zip(levels, timings, strict=True)}


def _narrow_share(on: Standard) -> list[str]:
    if "avx512" not in ss.kernels.simd_levels():
        return ["", "", "not measured: this processor has no AVX-512", f"{NARROW_SHARE}"]
    times = [_by_level(on, title) for title in _kernels(on)]
    share = np.min([each["avx512"] / each["avx2"] for each in times])
    return ["", "", _held(figure(share), share >= NARROW_SHARE), f"{NARROW_SHARE}"]


def simd(bench: Bench) -> None:
    on, (best, *others) = standard(bench), _levels(bench)

    def cells(title: str) -> list[str]:
        times = _by_level(on, title)
        return [duration(times[best]), *(figure(times[best] / times[level]) for level in others)]

    lack = "" if best == "avx512" else " This processor has no AVX-512."
    bench.table(
        f"By instruction set, on {on.name} and one thread.{lack}",
        ["Call", best, *(f"{level}, share of that rate" for level in others)],
        {title: partial(cells, title) for title in _kernels(on)},
    )
