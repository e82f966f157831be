"""Partial matching: fragments, hidden outlines, look-alikes, pose, calibration, and more.

    python benches/partial.py [SECTION ...] [--queries N] [--no-peers]

The peers take closed outlines only, so they get an open arc closed by its chord.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache

import _sections
import numpy as np
from _calibration import calibration
from _data import OUTLINE_SETS, efd, even_points, folder, labelled

import shapeseek as ss
from shapeseek import datasets

SEED = 2008

Damage = Callable[[ss.Shape, np.random.Generator], ss.Shape]


def arc(share: float) -> Damage:
    def cut(shape: ss.Shape, rng: np.random.Generator) -> ss.Shape:
        return datasets.fragment(datasets.add_noise(shape, seed=rng), share, seed=rng)

    return cut


def occluded(share: float) -> Damage:
    return lambda shape, rng: datasets.occlude(datasets.add_noise(shape, seed=rng), share, seed=rng)


def covered(shape: ss.Shape, rng: np.random.Generator) -> ss.Shape:
    return datasets.cover(shape, seed=rng)


def trailing_half(fin: ss.Shape, rng: np.random.Generator) -> ss.Shape:
    points = datasets.add_noise(fin, seed=rng).points
    return ss.Shape(points[len(points) // 2 :], closed=False, id=fin.id, y_down=fin.y_down)


def posed(shapes: Sequence[ss.Shape], damage: Damage) -> list[ss.Shape]:
    """Each shape damaged, turned and resized. It keeps the id of its source."""
    rng = np.random.default_rng(SEED)
    return [datasets.pose(damage(shape, rng), seed=rng) for shape in shapes]


@cache
def catalogue(name: str) -> tuple[list[ss.Shape], dict[str, str], ss.Index]:
    if name == "fins":
        shapes = list(ss.read(folder(name) / "shapes", closed=False))
        labels = [shape.id for shape in shapes]
    else:
        shapes, labels = labelled(name)
    return shapes, {s.id: one for s, one in zip(shapes, labels, strict=True)}, ss.Index(shapes)


def shut(shapes: Sequence[ss.Shape]) -> list[ss.Shape]:
    return [ss.Shape(shape.points, id=shape.id, y_down=shape.y_down) for shape in shapes]


def by_partial(name: str, queries: list[ss.Shape]) -> list[list[str]]:
    index = catalogue(name)[2]
    return [[hit.id for hit in index.search(query, 2, "partial", threads=1)] for query in queries]


def best_two(name: str, scores: np.ndarray) -> list[list[str]]:
    return [[catalogue(name)[0][i].id for i in np.argsort(-row)[:2]] for row in scores]


def by_idsc(name: str, queries: list[ss.Shape]) -> list[list[str]]:
    shapes = shut(catalogue(name)[0])
    return best_two(name, ss.pairwise(shut(queries), shapes, "dp-idsc", threads=1))


@cache
def coefficients(name: str) -> np.ndarray:
    """Absolute ones, with which pyefd does best."""
    return np.abs([efd(shape) for shape in shut(catalogue(name)[0])])


def by_pyefd(name: str, queries: list[ss.Shape]) -> list[list[str]]:
    apart = [np.linalg.norm(coefficients(name) - abs(efd(one)), axis=1) for one in shut(queries)]
    return best_two(name, -np.array(apart))


RANKERS = {"partial": by_partial, "dp-idsc": by_idsc, "pyefd": by_pyefd}


def retrieve(
    options: argparse.Namespace, title: str, name: str, damage: Damage, wanted: str = "class"
) -> None:
    """The share of queries whose best hit is of their "class", their very "source", or a
    "relative": of their class, with the source left out."""
    shapes, label, _ = catalogue(name)
    queries = posed(shapes[: options.queries], damage)

    def is_right(query: ss.Shape, ids: list[str]) -> bool:
        best = ids[wanted == "relative" and ids[0] == query.id]
        return best == query.id if wanted == "source" else label[best] == label[query.id]

    line = f"{name + ', ' + title:44}{len(queries):5} queries"
    for peer, rank in list(RANKERS.items())[: None if options.peers else 1]:
        share = np.mean(list(map(is_right, queries, rank(name, queries))))
        line += f"  {peer} {100 * share:5.1f}%"
    print(line, flush=True)


def fragments(options: argparse.Namespace) -> None:
    for share in 0.3, 0.2:
        retrieve(options, f"{share:.0%} arcs: class", "mpeg7", arc(share))


def hidden(options: argparse.Namespace) -> None:
    retrieve(options, "40% hidden, source left out: class", "mpeg7", occluded(0.4), "relative")
    retrieve(options, "covered by a blob: class", "mpeg7", covered)


def lookalikes(options: argparse.Namespace) -> None:
    for name in "otoliths", "fishes":
        retrieve(options, "40% arcs: source", name, arc(0.4), "source")
    retrieve(options, "trailing halves: source", "fins", trailing_half, "source")


def pose(options: argparse.Namespace) -> None:
    rng, errors = np.random.default_rng(SEED), []
    for shape in catalogue("mpeg7")[0][: options.queries]:
        angle, scale = rng.uniform(-180, 180), 2 ** rng.uniform(-1, 1)
        query = datasets.pose(arc(0.3)(shape, rng), angle=angle, scale=scale, seed=rng)
        found = ss.match(query, shape, "partial", threads=1)
        turned = 180 if found.mirrored else abs((found.angle + angle + 180) % 360 - 180)
        errors.append((turned, 100 * abs(found.scale * scale - 1)))
    degrees, percent = np.median(errors, axis=0)
    print(f"pose from {len(errors)} 30% arcs: median error {degrees:.2f} degrees, {percent:.2f}%")


def calibrated(options: argparse.Namespace) -> None:
    print(f"{'% of pairs':20} strangers p<0.05  strangers p<0.01  relatives p<0.01")
    for name in ("mpeg7", "kimia99", "kimia216", *OUTLINE_SETS):
        arcs = posed(catalogue(name)[0][: options.queries], arc(0.3))
        for kind, queries in ("whole", options.queries), ("30% arcs", arcs):
            shares = calibration(name, "partial", queries)
            print(
                f"{name:10}{kind:10}" + "".join(f"{share:17.2f} " for share in shares), flush=True
            )


def repeating(_: argparse.Namespace) -> None:
    """The hardest case known for the screens: each finger fits thousands of others."""
    hands = [ss.datasets.hand(seed) for seed in range(10_000, 16_000)]
    queries = posed(hands[:200], arc(0.3))
    for count in (1_000, 6_000):
        index = ss.Index(hands[:count])
        for exhaustive in (False, True):
            found = index.search_many(queries, exhaustive=exhaustive)
            right = sum(hits[0].id == hand.id for hits, hand in zip(found, hands, strict=False))
            print(f"{count:,} generated hands, {exhaustive=}: the source of {right} of 200 arcs")


def steadiness(_: argparse.Namespace) -> None:
    """Between strangers, where the best pose is one of many that are about as poor."""
    shapes = catalogue("mpeg7")[0]
    for kind, queries in ("outlines", shapes[:40]), ("40% arcs", posed(shapes[:40], arc(0.4))):
        anew = [
            ss.Shape(even_points(one, 2000), closed=one.closed, y_down=one.y_down)
            for one in queries
        ]
        before, after = (
            ss.pairwise(each, shapes[40:140], "partial", threads=1) for each in (queries, anew)
        )
        moves = abs(after - before)
        moved = np.mean(moves > 0.01)
        print(f"{kind} resampled: {moved:.1%} of scores move by over 0.01, {moves.max():.3f} most")


SECTIONS = {
    run.__name__: run
    for run in (fragments, hidden, lookalikes, pose, calibrated, repeating, steadiness)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, help="from each set; by default, one a shape")
    parser.add_argument("--peers", action=argparse.BooleanOptionalAction, default=True)
    given = _sections.parsed(parser, SECTIONS)
    for section in given.sections:
        SECTIONS[section](given)
