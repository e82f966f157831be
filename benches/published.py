"""The papers' methods beside their published figures.

    python benches/published.py [SECTION ...] [--matrices FOLDER]

The sections are mpeg7, kimia99, outlines, jointed, search and memory. The first takes
about ten minutes of one core; with --matrices, its matrices are kept for the next run to read.
"""

import argparse
import multiprocessing
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import _sections
import numpy as np
from _data import OUTLINE_SETS, labelled
from _memory import peak_megabytes

import shapeseek as ss
from shapeseek.methods import Global, SmithWaterman, Spectral

METHODS = {
    method.name: method
    for method in [Spectral("sc"), Spectral("idsc"), *map(Global, ["sc", "idsc", "mds", "das"])]
}

# Bullseye scores: plain, with meta-similarity, with transduction. From Egozi, Keller and Guterman's
# slides; SC + DP is as Wang, Bai, You, Liu and Latecki (2012) quote it.
MPEG7 = {
    "spectral-sc": (88.11, 92.51, None),
    "spectral-idsc": (87.47, 91.46, None),
    "dp-sc": (86.80, None, None),
    "dp-idsc": (85.40, None, 91.0),
    "dp-mds": (84.35, None, None),
}

# Hits by rank, from the same slides.
KIMIA99 = {
    "spectral, eigenvector": (99, 99, 99, 99, 99, 98, 99, 98, 97, 91),
    "spectral, marginalization": (99, 99, 99, 99, 99, 98, 99, 98, 95, 93),
    "IDSC + DP": (99, 99, 99, 98, 98, 97, 97, 98, 94, 79),
}


def table(title: str, heads: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def ranks(name: str, hits: tuple[int, ...]) -> list[object]:
    return [name, " ".join(map(str, hits)), sum(hits)]


def evaluated(shapes, labels, method):
    return ss.evaluate(ss.pairwise(shapes, method=method), labels)


def mpeg7_matrix(name: str, folder: Path | None) -> tuple[np.ndarray, np.ndarray]:
    path = folder and folder / f"mpeg7-{name}.npz"
    if path and path.exists():
        with np.load(path) as kept:
            return kept["similarity"], kept["labels"]
    shapes, labels = labelled("mpeg7")
    similarity = ss.pairwise(shapes, method=METHODS[name])
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, similarity=similarity, labels=labels)
    return similarity, labels


def mpeg7(folder: Path | None) -> None:
    def row(name: str) -> list[str]:
        plain, labels = mpeg7_matrix(name, folder)
        matrices = plain, ss.rerank.meta(plain), ss.rerank.transduction(plain)
        return [name] + [
            f"{100 * ss.evaluate(matrix, labels).bullseye:.2f}"
            + (f" ({theirs:.2f})" if theirs else "")
            for matrix, theirs in zip(matrices, MPEG7[name], strict=True)
        ]

    heads = ["Method", "Plain", "Meta-similarity", "Transduction"]
    table("MPEG-7 bullseye: ours (published)", heads, map(row, MPEG7))


def kimia99() -> None:
    shapes, labels = labelled("kimia99")
    methods = {
        f"spectral-{descriptor}, {solver}": Spectral(descriptor, solver=solver)
        for descriptor in ("sc", "idsc")
        for solver in ("eigenvector", "marginalization")
    } | {name: method for name, method in METHODS.items() if name.startswith("dp")}
    ours = [ranks(name, evaluated(shapes, labels, method).hits) for name, method in methods.items()]
    theirs = [ranks(f"Published: {name}", hits) for name, hits in KIMIA99.items()]
    table("Kimia-99", ["Method", "Hits at ranks 1 to 10", "Of 990"], ours + theirs)


def outlines(most: int = 150) -> None:
    def cell(method: ss.methods.Method, name: str) -> str:
        shapes, labels = labelled(name)
        found = evaluated(shapes[:most], labels[:most], method)
        return f"{100 * found.nearest_neighbour:.1f} / {100 * found.mean_average_precision:.1f}"

    methods = METHODS | {"smith-waterman": SmithWaterman()}
    rows = (
        [name, *(cell(method, one) for one in OUTLINE_SETS)] for name, method in methods.items()
    )
    table(f"1-NN / mAP on {most} shapes of each outline set", ["Method", *OUTLINE_SETS], rows)


def jointed() -> None:
    shapes = ss.datasets.jointed()
    labels = [shape.meta["label"] for shape in shapes]
    methods = {name: name for name in ss.methods.NAMES if name != "auto"} | METHODS
    rows = (ranks(name, evaluated(shapes, labels, method).hits) for name, method in methods.items())
    table(
        "8 generated jointed objects in 5 poses", ["Method", "Hits at ranks 1 to 4", "Of 160"], rows
    )


def search(queries: int = 20) -> None:
    shapes = labelled("mpeg7")[0]
    index = ss.Index(shapes)

    def top(name: str, exhaustive: bool) -> list[set[str]]:
        found = index.search_many(shapes[:queries], method=name, exhaustive=exhaustive)
        return [{one.id for one in hits} for hits in found]

    def row(name: str) -> list[str]:
        both = zip(top(name, False), top(name, True), strict=True)
        return [name, f"{np.mean([len(quick & full) / len(full) for quick, full in both]):.1%}"]

    rows = map(row, ["spectral-sc", "dp-idsc", "dp-das"])
    table("Searching MPEG-7", ["Method", "Share of the exhaustive top 10 kept"], rows)


def peak(descriptor: str) -> list[str]:
    """A near copy has the widest band of affinities, and so needs the most memory."""
    hand, start = ss.datasets.hand(0), time.perf_counter()
    method = Spectral(descriptor, points=2000)
    score = ss.pairwise([hand], [ss.datasets.add_noise(hand)], method, threads=1)[0, 0]
    seconds = time.perf_counter() - start
    return [method.name, f"{peak_megabytes():.0f}", f"{seconds:.1f}", f"{score:.2f}"]


def memory() -> None:
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1
    ) as pool:
        heads = ["Method", "Peak MB of the process", "Seconds", "Score"]
        table("One pair at 2,000 points", heads, pool.map(peak, ["sc", "idsc"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matrices", type=Path)
    others = kimia99, outlines, jointed, search, memory
    sections = {"mpeg7": lambda: mpeg7(given.matrices)} | {one.__name__: one for one in others}
    given = _sections.parsed(parser, sections)
    for name in given.sections:
        sections[name]()


if __name__ == "__main__":
    main()
