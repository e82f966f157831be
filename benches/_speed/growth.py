"""Each call on generated inputs of growing size, warm and on one thread."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import shapeseek as ss

from . import files, inputs, jobs, peers
from .bench import Bench, duration, figure, megabytes
from .inputs import rough, silhouettes
from .timing import Job, in_turn

SIZES = (10, 100, 1_000, 10_000, 100_000)
METHODS = [name for name in ss.methods.NAMES if name != "auto"]
RERANKERS = ("meta", "transduction", "diffusion")

# A short call is repeated for about this many seconds.
SECONDS = 0.1

# How many new queries a round of searches has.
QUERIES = 3

# The indexes on disk, by their size. Building the largest takes too long to do twice.
_built: dict[int, Path] = {}


@dataclass(frozen=True)
class Row:
    """A job, and perhaps its peer's, for each size up to the largest that there is time for.

    The job makes `calls` calls, and the table gives the time of one.
    """

    largest: int
    ours: Callable[[int], Job]
    peer: Callable[[int], Job] | None = None
    smallest: int = 0
    calls: int = 1


def _table(
    bench: Bench, caption: str, rows: Mapping[str, Row], sizes: Sequence[int] = SIZES
) -> None:
    sizes = sizes[:2] if bench.quick else sizes
    beside_peers = ["Peer", "Times as fast"] * any(row.peer for row in rows.values())

    def cells(row: Row) -> list[str]:
        chosen = [size for size in sizes if row.smallest <= size <= row.largest]
        chosen = chosen[:1] if bench.quick and row.largest <= sizes[-1] else chosen
        times, ratios, name = {}, [], ""
        for size in chosen:
            job = row.ours(size)
            beside = [row.peer(size)] if row.peer and size in (chosen[0], chosen[-1]) else []
            ours, *theirs = in_turn([job, *beside], seconds=0 if bench.quick else SECONDS)
            times[size] = ours.seconds * job.units / row.calls
            for peer, timing in zip(beside, theirs, strict=True):
                name = peer.name
                ratios.append(figure(timing.seconds / ours.seconds))
        return [
            *(duration(times[size]) if size in times else "" for size in sizes),
            figure(times[chosen[-1]] / times[chosen[-2]]) if len(chosen) > 1 else "",
            megabytes(ours.peak),
            *([name, ", ".join(ratios)] if beside_peers else []),
        ]

    bench.table(
        f"{caption} Growth is over the last tenfold step, and memory is what the largest call adds."
        + " The peer is timed at the smallest size and the largest." * bool(beside_peers),
        ["Call", *(f"{size:,}" for size in sizes), "Growth", "Peak MB", *beside_peers],
        {title: partial(cells, row) for title, row in rows.items()},
    )


def _on(given: Callable[[int], object], job: Callable[..., Job], *more, **options):
    """`job` as a function of the size of what it is given."""
    return lambda size: job(given(size), *more, **options)


_generated = partial(_on, silhouettes)
_opencv = _generated(peers.shape_context, 3)


def _arrays(shapes: Sequence[ss.Shape]) -> list[np.ndarray]:
    return [shape.points for shape in shapes]


def calls(bench: Bench) -> None:
    def asked(count: int) -> list[ss.Shape]:
        return jobs.queries(silhouettes(count), 20)

    pyefd = _generated(peers.pyefd)
    rows = {
        "`embed`": Row(100_000, _generated(jobs.embed), pyefd),
        "`neighbours`": Row(1_000, _generated(jobs.neighbours), _generated(peers.hu_moments)),
        "`joins`": Row(1_000, lambda count: jobs.joins(inputs.torn(count))),
        "`evaluate`": Row(
            10_000,
            lambda count: jobs.evaluate(*inputs.separable(count)),
            lambda count: peers.average_precision(*inputs.separable(count)),
        ),
        "`ShapeEmbedder`": Row(10_000, _generated(jobs.embedder), pyefd),
        "`ShapeClassifier`, fitted and asked about 20": Row(
            10_000,
            lambda count: jobs.classifier(silhouettes(count), asked(count)),
            lambda count: peers.pyefd_classifier(silhouettes(count), asked(count)),
        ),
        "`report.page` of as many matches": Row(1_000, _generated(jobs.page)),
        "`report.contact_sheet`": Row(100, _generated(jobs.contact_sheet)),
        "`pairwise` into a file": Row(
            100, lambda n: jobs.pairwise(silhouettes(n), out=bench.new_path(".npy"), overwrite=True)
        ),
        "`datasets.catalogue`": Row(1_000, jobs.catalogue),
    }
    for name in RERANKERS:
        reranked = _generated(jobs.pairwise, rerank=name)
        rows[f"`pairwise` with {name}"] = Row(100, reranked, _opencv)
    _table(bench, "By the number of shapes.", rows)


def _search(index: Callable[[int], ss.Index], damage: jobs.Damage = inputs.posed, **options):
    def job(count: int) -> Job:
        asked = jobs.queries(silhouettes(count), 20 * QUERIES + 1, damage)
        return jobs.search(index(count), asked, QUERIES, **options)

    return job


def methods(bench: Bench) -> None:
    in_memory = _generated(ss.Index)
    rows = {}
    for name in METHODS:
        matrix = _generated(jobs.pairwise, method=name)
        rows[f"`pairwise`, `{name}`"] = Row(1_000 if name == "whole" else 100, matrix, _opencv)
    for name in METHODS:
        largest = 1_000 if name.startswith("spectral") else 10_000
        rows[f"`search`, `{name}`"] = Row(
            largest, _search(in_memory, method=name), _opencv, calls=QUERIES
        )
    caption = "Each method, by the number of shapes. A search is of an index in memory, and the"
    _table(bench, f"{caption} peer would score all of it.", rows)


def stored(bench: Bench, count: int) -> Path:
    """An index on disk of so many generated shapes."""
    if count not in _built:
        _built[count] = ss.Index.create(bench.new_path(), silhouettes(count)).path
    return _built[count]


def index(bench: Bench) -> None:
    def opened(count: int) -> ss.Index:
        return ss.Index.open(stored(bench, count))

    def built(count: int, call: Callable[[], ss.Index]) -> Job:
        return Job(call, partial(jobs.holds, shapes=silhouettes(count)), count)

    def saving(count: int, source: Callable[[], ss.Index]) -> Job:
        def run() -> ss.Index:
            source().save(path := bench.new_path(), threads=1)
            return ss.Index.open(path)

        return built(count, run)

    def changing(count: int) -> Job:
        opened(count).save(path := bench.new_path())
        copy, new = ss.Index.open(path), silhouettes(1)[0].renamed("new")

        def run() -> tuple[int, int]:
            copy.add([new], threads=1)
            more = len(copy)
            copy.remove("new")
            return more, len(copy)

        return Job(run, lambda sizes: sizes == (count + 1, count))

    def compacting(count: int) -> Job:
        opened(count).save(path := bench.new_path())
        copy = ss.Index.open(path)
        return built(count, lambda: copy.compact(threads=1) or copy)

    def looking_up(count: int) -> Job:
        shape = silhouettes(count)[count // 2]
        run = partial(opened(count).__getitem__, shape.id)
        return Job(run, lambda found: (found.points == shape.points).all())

    def searching(largest: int, peer: Callable[[int], Job] | None = None, **options) -> Row:
        return Row(largest, _search(opened, **options), peer, calls=QUERIES)

    def opening(count: int) -> Job:
        return built(count, partial(ss.Index.open, stored(bench, count)))

    def in_memory(count: int) -> Callable[[], ss.Index]:
        return partial(ss.Index, silhouettes(count), threads=1)

    pyefd = _generated(peers.pyefd)
    rows = {
        "`Index`": Row(100_000, lambda count: built(count, in_memory(count))),
        "`Index.create`": Row(100_000, lambda n: jobs.create(bench, silhouettes(n), _built), pyefd),
        "`save`, from memory": Row(10_000, lambda count: saving(count, in_memory(count)), pyefd),
        "`save`, from disk": Row(
            100_000, lambda n: saving(n, partial(ss.Index.open, stored(bench, n)))
        ),
        "`Index.open`": Row(100_000, opening),
        "`add` and `remove` of one shape": Row(100_000, changing),
        "`compact`": Row(100_000, compacting),
        "`index[id]`": Row(100_000, looking_up),
        "`search`": searching(100_000, _generated(peers.hu_moments)),
        "`search`, with 10 e-values and poses": Row(
            100_000,
            lambda count: jobs.with_fields(_search(opened)(count), "e_value", "matrix"),
            calls=QUERIES,
        ),
        "`search` for a 30% arc": searching(100_000, _opencv, damage=inputs.arc),
        "`search`, `exhaustive=True`": searching(10_000, _opencv, exhaustive=True),
        "`search`, `where=` that all pass": searching(100_000, where={"class": lambda at: at >= 0}),
        "`search`, `group=`": searching(100_000, group="class"),
        "`search_many`, a query": searching(100_000, together=True),
    }
    for name in RERANKERS:
        rows[f"`search` with {name}"] = searching(1_000, rerank=name)
    _table(
        bench, "An index on disk, by its number of shapes. Each `search` is for a new query.", rows
    )


def starts(bench: Bench) -> None:
    """Chen, Feris and Turk, section 4.1: one local alignment against one from each start."""

    def matrix(points: int, method: ss.methods.Method) -> Job:
        shapes = silhouettes(64)
        return jobs.pairwise(shapes[: 3400 // points], shapes, method, mirror=False)

    def cells(points: int) -> list[str]:
        local = ss.methods.SmithWaterman(points=points, turning=False, rays=1)
        every = ss.methods.Global("das", points=points, starts=points)
        both = in_turn([matrix(points, local), matrix(points, every)], 1 if bench.quick else 3)
        ours, theirs = (timing.seconds for timing in both)
        return [duration(ours), duration(theirs), figure(theirs / ours)]

    bench.table(
        "A pair, by the distance across and without the mirror. The paper has 10 to 20 times.",
        ["Points", "Smith-Waterman", "Global alignment from every start", "Times as fast"],
        {str(n): partial(cells, n) for n in (50, 100, 170, 340)[: 2 if bench.quick else None]},
    )


def kernels(bench: Bench) -> None:
    on = partial(_on, inputs.symmetric)
    rows = {
        "`smith_waterman`": Row(1_000, jobs.smith_waterman),
        "`leading_eigenvector`": Row(1_000, on(jobs.eigenvector), on(peers.eigenvector)),
        "`assignment`": Row(1_000, on(jobs.assignment), on(peers.assignment)),
    }
    _table(bench, "`shapeseek.kernels`, by the side of the matrix.", rows, SIZES[:3])


def reranking(bench: Bench) -> None:
    rows = {}
    for name in RERANKERS:
        rows[f"`{name}`, sparse"] = Row(20_000, partial(jobs.rerank, name))
        rows[f"`{name}`, dense"] = Row(2_000, partial(jobs.rerank, name, dense=True))
    caption = f"Re-ranking, by the number of shapes. Each lists its {inputs.LISTED} nearest."
    _table(bench, caption, rows, (200, 2_000, 20_000))


def _reading(bench: Bench, shapes, largest: int, writer, peer=None, **options) -> Row:
    def source(size: int) -> Path:
        return files.written(bench, writer, shapes(size))

    return Row(
        largest,
        lambda size: jobs.read(source(size), _arrays(shapes(size)), **options),
        peer and (lambda size: peer(source(size), len(shapes(size)))),
    )


def formats(bench: Bench) -> None:
    def labelled(count: int) -> Job:
        return jobs.read(files.label_image(count), [np.eye(2)] * count, objects="labels")

    def traced(folder: Path, count: int) -> Job:
        return peers.tracing(sorted(folder.iterdir()))

    reading = partial(_reading, bench, silhouettes)
    rows = {
        "`read`, point arrays": Row(
            100_000,
            _generated(lambda shapes: jobs.read(_arrays(shapes), _arrays(shapes))),
            _generated(lambda shapes: peers.polygons(_arrays(shapes[:1000]))),
        ),
        "`read`, a folder of PNG": reading(1_000, files.png, traced),
        "`read`, a label image": Row(
            10_000, labelled, lambda count: peers.labels(files.label_image(count))
        ),
        "`read`, CSV": reading(10_000, files.csv, peers.csv),
        "`read`, GeoJSON": reading(1_000, files.geojson, peers.geojson),
        "`read`, WKT": reading(1_000, files.wkt, peers.wkt),
        "`read`, TPS": reading(1_000, files.tps),
        "`read`, a folder of SVG": reading(1_000, files.svg, peers.svg),
        "`read`, COCO": reading(1_000, files.coco, peers.annotations),
        "`read`, LabelMe": reading(1_000, files.labelme, peers.annotations),
        "`read`, YOLO": reading(1_000, files.yolo, image_size=(files.SIDE, files.SIDE)),
        "`read`, ImageJ": reading(1_000, files.imagej, peers.imagej),
        "`read`, NumPy": reading(10_000, files.npy),
        "`write`, CSV": Row(1_000, lambda n: jobs.write(bench, silhouettes(n), ".csv")),
        "`write`, GeoJSON": Row(1_000, lambda n: jobs.write(bench, silhouettes(n), ".geojson")),
    }
    _table(bench, f"Files, by the number of shapes of {inputs.POINTS} points.", rows)


def points(bench: Bench) -> None:
    def masks(points: int) -> list[np.ndarray]:
        """Their outlines are about `points` pixels long."""
        side = points // 3
        return [np.asarray(files.drawn(files.fitted(s, side), side)) > 0 for s in rough(points)]

    def search(shapes: list[ss.Shape]) -> Job:
        return jobs.search(ss.Index(shapes), jobs.queries(shapes, QUERIES), QUERIES)

    def pyefd(points: int) -> Job:
        return peers.pyefd(rough(points)[:2], points)

    on, most = partial(_on, rough), SIZES[-1]
    rows = {
        "`read`, 10 point arrays": Row(
            most,
            on(lambda shapes: jobs.read(_arrays(shapes), _arrays(shapes))),
            on(lambda shapes: peers.polygons(_arrays(shapes))),
        ),
        "`read`, 10 masks": Row(
            10_000,
            lambda points: jobs.read(masks(points), _arrays(rough(points))),
            lambda points: peers.contours(masks(points)),
            smallest=100,
        ),
        "`read`, 10 in CSV": _reading(bench, rough, most, files.csv, peers.csv),
        "`embed` of 10": Row(most, on(jobs.embed), pyefd),
        "`pairwise` of 10": Row(most, on(jobs.pairwise)),
        "`Index.create` of 10": Row(most, on(partial(jobs.create, bench)), pyefd),
        "`search` among 10": Row(most, on(search), calls=QUERIES),
        "`joins` of 10": Row(most, lambda n: jobs.joins(inputs.torn(10, n)), smallest=100),
    }
    for name in METHODS:
        matching = _on(lambda points: rough(points)[3:6], jobs.match, name)
        rows[f"`match`, `{name}`"] = Row(most, matching, calls=3)
    _table(bench, "By the number of points in each outline.", rows)
