"""Each public call as a job, with the test of its answer. A shape's class is in its metadata."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice, product
from pathlib import Path

import numpy as np
from _data import even_points
from scipy import sparse
from scipy.optimize import linear_sum_assignment

import shapeseek as ss

from . import inputs
from .bench import Bench
from .inputs import classes
from .timing import Job

Shapes = Sequence[ss.Shape]
Method = str | ss.methods.Method
Damage = Callable[[ss.Shape, np.random.Generator], ss.Shape]


def _separates(scores: np.ndarray, rows: Shapes, columns: Shapes) -> bool:
    """Whether most pairs of relatives score more than most pairs of strangers."""
    same = classes(rows)[:, None] == classes(columns)
    return np.quantile(scores[same], 0.4) > np.median(scores[~same])


def _proportions(points: np.ndarray) -> np.ndarray:
    return np.ptp(points, axis=0) / np.ptp(points, axis=0).max()


def read(source: object, expected: Sequence[np.ndarray], threads: int = 1, **options) -> Job:
    """A shape. Nearly all must have the proportions of the points that are expected."""

    def check(shapes: Shapes) -> bool:
        both = islice(zip(shapes, expected, strict=False), 2000)
        alike = [np.allclose(_proportions(s.points), _proportions(p), atol=0.06) for s, p in both]
        return len(shapes) == len(expected) and np.mean(alike) > 0.95

    return Job(lambda: ss.read(source, threads=threads, **options), check, len(expected))


def write(bench: Bench, shapes: Shapes, suffix: str) -> Job:
    path = bench.new_path(suffix)
    return Job(
        lambda: ss.io.write(shapes, path, overwrite=True),
        lambda _: np.array_equal(ss.read(path)[-1].points, shapes[-1].points),
        len(shapes),
    )


def match(shapes: Shapes, method: Method = "auto") -> Job:
    """A pair of fresh point arrays, with pose and p-value: a shape, and a bent copy."""
    rng = np.random.default_rng(inputs.SEED)
    bent = (ss.datasets.bend(shape, 0.02, seed=rng) for shape in shapes)
    moved = [ss.datasets.pose(shape, angle=50, seed=rng).points for shape in bent]

    def run() -> list[tuple[float, float]]:
        found = (
            ss.match(shape.points.copy(), points.copy(), method, threads=1)
            for shape, points in zip(shapes, moved, strict=True)
        )
        return [(one.angle, one.p_value) for one in found]

    def check(found: list[tuple[float, float]]) -> bool:
        return np.mean([abs(angle - 50) < 10 and p < 0.05 for angle, p in found]) > 0.6

    return Job(run, check, len(shapes))


def pairwise(
    rows: Shapes, columns: Shapes | None = None, method: Method = "auto", threads=1, **options
) -> Job:
    """A pair, describing included. Two entries that must be equal are one pair."""
    others, corner = columns or rows, ss.pairwise(rows[:3], None, method, threads=1)
    halved = columns is None and np.array_equal(corner, corner.T)

    def check(scores: np.ndarray) -> bool:
        alone = ss.pairwise(rows[:1], others[-1:], method, mirror=options.get("mirror", True))[0, 0]
        exact = "rerank" in options or abs(scores[0, -1] - alone) < 1e-5
        return exact and _separates(scores, rows, others)

    return Job(
        lambda: ss.pairwise(rows, columns, method, threads=threads, **options),
        check,
        len(rows) * (len(rows) + 1) // 2 if halved else len(rows) * len(others),
    )


def neighbours(shapes: Shapes) -> Job:
    """A pair of its shapes, in either order."""
    return Job(
        lambda: ss.neighbours(shapes, 5, threads=1),
        lambda graph: np.mean(classes(shapes)[graph.argmax(axis=1)] == classes(shapes)) > 0.8,
        len(shapes) * (len(shapes) - 1) // 2,
    )


def embed(shapes: Shapes, threads: int = 1) -> Job:
    """A shape."""
    return Job(lambda: ss.embed(shapes, threads=threads), _signs(shapes), len(shapes))


def embedder(shapes: Shapes) -> Job:
    """A shape, given as a bare array."""
    model, arrays = ss.sklearn.ShapeEmbedder(threads=1), [shape.points for shape in shapes]
    return Job(lambda: model.fit_transform(arrays), _signs(shapes), len(shapes))


def _signs(shapes: Shapes) -> Callable[[np.ndarray], bool]:
    last = shapes[-500:]
    return lambda rows: _separates(rows[-500:] @ rows[-500:].T, last, last)


def contexts(shapes: Shapes, kind: str) -> Job:
    """A shape."""
    return Job(
        lambda: [ss.descriptors.shape_contexts(shape, kind).histograms for shape in shapes],
        lambda found: np.allclose(np.sum(found, axis=(2, 3)), 1, atol=0.02),
        len(shapes),
    )


def queries(shapes: Shapes, count: int, damage: Damage = inputs.posed) -> list[ss.Shape]:
    """Changed copies of shapes from all over a collection. Each keeps its id and class."""
    rng = np.random.default_rng(inputs.SEED)
    return [damage(shapes[at], rng) for at in rng.integers(len(shapes), size=count)]


def search(index: ss.Index, asked: Shapes, count: int, together: bool = False, **options) -> Job:
    """A target, for the next `count` of the queries. One search has been made before."""
    waiting = cycle(asked)
    index.search(asked[-1], **options)
    options.setdefault("threads", 1)

    def run() -> list[ss.Matches]:
        some = list(islice(waiting, count))
        if together:
            return index.search_many(some, **options)
        return [index.search(query, **options) for query in some]

    def check(found: list[ss.Matches]) -> bool:
        best = [hits[0] for hits in found]
        return np.mean([hit.meta["class"] == hit.query.meta["class"] for hit in best]) > 0.6

    return Job(run, check, count * len(index))


def with_fields(job: Job, *fields: str) -> Job:
    """A search, and then the reading of fields that may be worked out on first use."""

    def run() -> list[ss.Matches]:
        found = job.call()
        for hit, name in product(chain.from_iterable(found), fields):
            getattr(hit, name)
        return found

    return replace(job, call=run)


def classifier(shapes: Shapes, asked: Shapes) -> Job:
    """Fitting and predicting, as a whole."""
    model = ss.sklearn.ShapeClassifier(threads=1)
    return Job(
        lambda: model.fit(shapes, classes(shapes)).predict(asked),
        lambda named: np.mean(named == classes(asked)) > 0.9,
    )


def joins(torn: ss.datasets.Torn, threads: int = 1) -> Job:
    """A piece."""

    def check(found: ss.Matches) -> bool:
        pairs = {tuple(sorted((one.query_id, one.id))) for one in found}
        return np.mean([pair in pairs for pair, share in torn.mates.items() if share > 0.15]) > 0.7

    return Job(lambda: ss.joins(torn.pieces, threads=threads), check, len(torn.pieces))


def holds(index: ss.Index, shapes: Shapes) -> bool:
    last = shapes[-1]
    return len(index) == len(shapes) and np.array_equal(index[last.id].points, last.points)


def create(bench: Bench, shapes: Shapes, built: dict[int, Path] | None = None) -> Job:
    """A shape. `built` gets the index's path, under its size."""

    def run() -> ss.Index:
        index = ss.Index.create(bench.new_path(), shapes, threads=1)
        if built is not None:
            built[len(shapes)] = index.path
        return index

    return Job(run, lambda index: holds(index, shapes), len(shapes))


def rerank(name: str, count: int, dense: bool = False) -> Job:
    """A shape. More of its class must be among its best than before."""
    lists, labels = inputs.neighbour_lists(count)
    given = lists.toarray() if dense else lists

    def relatives(scores: np.ndarray | sparse.csr_array) -> int:
        scores, found = sparse.csr_array(scores[:2000]), 0
        for query, label in enumerate(labels[:2000]):
            row = slice(*scores.indptr[query : query + 2])
            best = scores.indices[row][np.argsort(-scores.data[row])[: inputs.LISTED_CLASS]]
            found += np.count_nonzero(labels[best] == label)
        return found

    run = getattr(ss.rerank, name)
    return Job(lambda: run(given), lambda new: relatives(new) > relatives(lists), count)


def evaluate(scores: np.ndarray, labels: np.ndarray) -> Job:
    """A query."""
    return Job(
        lambda: ss.evaluate(scores, labels),
        lambda found: min(found.bullseye, found.mean_average_precision) > 0.999,
        len(labels),
    )


def page(shapes: Shapes) -> Job:
    """A match, on a page. Each is aligned first."""
    index = ss.Index(shapes)
    return Job(
        lambda: ss.report.page(index.search(shapes[0], len(shapes), threads=1)),
        lambda text: text.count("<svg") >= len(shapes),
        len(shapes),
    )


def contact_sheet(shapes: Shapes) -> Job:
    """A shape, drawn by matplotlib."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    def run() -> int:
        ax = ss.report.contact_sheet(shapes, ax=Figure((12, 9)).add_subplot())
        FigureCanvasAgg(ax.figure).draw()
        return len(ax.collections)

    return Job(run, lambda drawn: drawn == len(shapes), len(shapes))


def smith_waterman(side: int) -> Job:
    """A table of penalties with rewards on its diagonal."""
    scores = np.eye(side) - 1 + 0.5 * np.random.default_rng(inputs.SEED).random((side, side))
    return Job(
        lambda: ss.kernels.smith_waterman(scores, gap=1, growth=1).score,
        lambda score: np.isclose(score, scores.trace(), rtol=1e-4),
    )


def eigenvector(affinity: np.ndarray) -> Job:
    return Job(
        lambda: ss.kernels.leading_eigenvector(affinity),
        lambda found: np.allclose(affinity @ found[1], found[0] * found[1]) and found[1].min() > 0,
    )


def assignment(weights: np.ndarray) -> Job:
    best = weights[linear_sum_assignment(weights, maximize=True)].sum()
    return Job(
        lambda: ss.kernels.assignment(weights),
        lambda pairs: np.isclose(weights[*pairs.T].sum(), best),
    )


def catalogue(count: int) -> Job:
    """A generated shape."""
    return Job(
        lambda: ss.datasets.catalogue(count, inputs.SEED),
        lambda shapes: len({even_points(shape, 4).tobytes() for shape in shapes}) == count,
        count,
    )
