"""`read`: from whatever the user holds to a list of shapes."""

import operator
import os
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, cast

from numpy.typing import ArrayLike

from .._errors import ShapeError, ShapeWarning
from .._progress import Progress, reporter, thread_count
from .._shape import Shape
from . import _files, _ids, _memory, formats
from ._gather import Harvest, gather
from ._record import Backdrop, Objects, Options, check_choice
from ._shapes import Omission, Shapes

# Items named in a warning that applies to many.
NAMED_IN_WARNING = 3


class Geometry(Protocol):
    """A Shapely geometry, a GeoDataFrame, or anything else that can show itself as GeoJSON."""

    @property
    def __geo_interface__(self) -> Any: ...


Source: TypeAlias = Shape | str | os.PathLike[str] | ArrayLike | Geometry | Iterable[Any]


class _Task(NamedTuple):
    run: Callable[[], Harvest]
    named: bool  # must give a shape
    path: str | None = None


def read(
    source: Source,
    *,
    objects: Objects = "largest",
    closed: bool | None = None,
    errors: Literal["raise", "skip"] = "raise",
    axes: Literal["xy", "yx"] = "xy",
    backdrop: Backdrop | None = None,
    image_size: tuple[int, int] | None = None,
    lonlat: bool | None = None,
    columns: tuple[str, str] | None = None,
    id_column: str | Sequence[str] | None = None,
    decimal: Literal[".", ","] | None = None,
    numbered: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> Shapes:
    """Read outlines from files, arrays and geometries.

    Parameters
    ----------
    source
        A file, a folder (read with its subfolders, in natural order), a glob, a point array, a
        mask, an image, a data frame, a geometry, a `Shape`, or a list of any of these.
    objects
        What to take from a record that has several parts. ``"largest"`` warns if it leaves out one
        of comparable size, ``"all"`` takes each, and ``"labels"`` takes one for each value of a
        label image.
    closed
        `None` follows the format, and decides for bare points by the gap between their ends.
        `False` on an image follows a thin stroke. A `Shape` stays as it is.
    errors
        ``"skip"`` goes on past a damaged file or record, warns, and lists it in ``skipped``.
    axes
        ``"yx"`` if arrays and tables without a header hold (row, column), as scikit-image gives.
    backdrop
        What is not object in an image: ``"dark"``, ``"light"``, a pixel value or a colour. By
        default it is found from the border.
    image_size
        Width and height for YOLO labels whose images are not beside them.
    lonlat
        Whether geometries are in longitude and latitude, to be projected to local metres. By
        default GeoJSON files are, and other geometries are if their reference system says so.
    columns
        The names of a table's x and y columns, if they are unusual.
    id_column
        The column, or columns, that tell a table's shapes apart, if that is not plain.
    decimal
        A table's decimal mark, if its numbers can be read either way.
    numbered
        Whether shapes that have no id get "0", "1", and so on. If not, their id stays `None`.
    threads
        How many files to read at once. The default is one for each core.
    progress
        `True` for a bar on standard error, or a function of (done, total).

    Returns
    -------
    Shapes
        A list of `Shape` that also tells what was passed over or skipped.

    Raises
    ------
    ShapeError
        Naming the file or item, and the cause.

    Examples
    --------
    >>> import numpy as np
    >>> mask = np.zeros((60, 60), bool)
    >>> mask[5:55, 5:30] = True
    >>> shapes = read([mask, [(0, 0), (4, 0), (0, 3)]])
    >>> [shape.id for shape in shapes]
    ['0', '1']
    >>> shapes[0].points.min(axis=0)
    array([4.5, 4.5])
    """
    options = Options(
        objects, closed, axes, backdrop, image_size, lonlat, columns, id_column, decimal
    )
    check_choice("errors", errors, ("raise", "skip"))
    if _memory.is_stream(source):
        source = list(source)
    if isinstance(source, list | tuple) and set(map(type, source)) <= {Shape}:
        shapes = Shapes(source)
        shapes.files = getattr(source, "files", [])
        guessed: list[int] = []
    elif (
        not (progress or lonlat or axes == "yx")
        and closed is None
        and (plain := _from_arrays(source))
    ):
        shapes, guessed = plain, [i for i, shape in enumerate(plain) if not shape.closed]
    else:
        shapes, guessed = _collect(_plan(source, options), errors == "skip", threads, progress)
        if not (shapes or shapes.skipped) and isinstance(source, str | os.PathLike):
            example = f" ({shapes.passed_over[0]})" if shapes.passed_over else ""
            raise ShapeError(f"{source}: there are no outlines in it{example}")
    if numbered:
        _ids.number(shapes)
    shapes.guessed_open = [shapes[i] for i in guessed]
    return shapes


def read_one(source: Source, **options: Any) -> Shape:
    """Read a source that holds exactly one shape.

    Takes the options of `read`. A `Shape` is returned as it is, and bare points get no id.

    Examples
    --------
    >>> read_one([(0, 0), (4, 0), (0, 3)])
    <Shape: closed, 3 points>
    """
    if isinstance(source, Shape):
        return source
    if not options and _memory.is_bare_points(source):
        return Shape(cast(ArrayLike, source), closed=None)
    shapes = read(source, numbered=False, **options)
    if len(shapes) != 1:
        name = source if isinstance(source, str | os.PathLike) else f"the {type(source).__name__}"
        raise ShapeError(
            f"{name}: it holds {len(shapes)} shapes where one is needed; read it and choose one"
        )
    return shapes[0]


def _from_arrays(source: Any) -> Shapes | None:
    """The short way for a list of sound point arrays. The long way names what is wrong."""
    if isinstance(source, list | tuple) and all(map(_memory.is_bare_points, source)):
        with suppress(ShapeError):
            return Shapes(Shape(points, closed=None) for points in source)
    return None


def _flatten(source: Any, name: str | None) -> Iterator[tuple[str, Any]]:
    """Each single source within `source`, with what to call it."""
    if _memory.is_stream(source):
        source = list(source)
    is_empty = name is not None and type(source) in (list, tuple) and not source
    if _memory.is_collection(source) and not is_empty:
        for i, item in enumerate(source):
            yield from _flatten(item, f"item {i}" if name is None else f"{name}.{i}")
    else:
        yield name or f"the {type(source).__name__}", source


def _plan(source: Source, options: Options) -> list[_Task]:
    entries: list[_files.File | _Task] = []
    for name, item in _flatten(source, None):
        if isinstance(item, Shape):
            entries.append(_Task(partial(Harvest, [_ids.Found(item)]), named=True))
        elif isinstance(item, str | os.PathLike) and not _memory.is_wkt(item):
            entries += _files.find(item)
        else:
            records = partial(_memory.records, item, options)
            entries.append(_Task(partial(gather, records, name, None, options), named=True))
    below = _files.namer([entry for entry in entries if isinstance(entry, _files.File)])
    return [
        _file_task(entry, below(entry.path), options) if isinstance(entry, _files.File) else entry
        for entry in entries
    ]


def _file_task(file: _files.File, id: str, options: Options) -> _Task:
    name = str(file.path)
    if file.unread:
        return _Task(partial(Harvest, passed_over=[Omission(name, file.unread)]), False, name)
    records = partial(formats.records, file.path, options)
    return _Task(partial(gather, records, name, id, options), file.named, name)


def _run(tasks: Sequence[_Task], threads: int | None) -> Generator[tuple[int, Harvest], None, None]:
    """Each task's number and result.

    Images come last, since a photograph that another file annotates is not a silhouette to trace.
    Only they use threads: decoding and tracing release the interpreter lock, and parsing does not.
    """
    annotated: set[str] = set()
    images = []
    for i, task in enumerate(tasks):
        if task.path and formats.is_image(task.path):
            images.append((i, task.path))
        else:
            harvest = task.run()
            annotated |= harvest.images
            yield i, harvest
    jobs = {}
    for i, path in images:
        if annotated and not tasks[i].named and Path(path).name in annotated:
            yield i, Harvest(passed_over=[Omission(path, "another file holds its outlines")])
        else:
            jobs[i] = tasks[i].run
    threads = min(thread_count(threads), len(jobs))
    if threads <= 1:
        yield from ((i, job()) for i, job in jobs.items())
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        yield from zip(jobs, pool.map(operator.call, jobs.values()), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _collect(
    tasks: Sequence[_Task], skip: bool, threads: int | None, progress: Progress
) -> tuple[Shapes, list[int]]:
    """The shapes, and the places of those that were guessed to be open."""
    harvests = {}
    with closing(_run(tasks, threads)) as results, reporter(progress, "Reading") as report:
        for i, harvest in results:
            if tasks[i].named and not (harvest.found or harvest.skipped):
                harvest = Harvest(skipped=harvest.passed_over)
            if harvest.skipped and not skip:
                raise ShapeError(str(harvest.skipped[0]))
            harvests[i] = harvest
            report(len(harvests), len(tasks))

    ordered = [harvests[i] for i in range(len(tasks))]
    found = [item for harvest in ordered for item in harvest.found]
    shapes = Shapes(_ids.settle(found))
    shapes.passed_over = [item for harvest in ordered for item in harvest.passed_over]
    shapes.skipped = [item for harvest in ordered for item in harvest.skipped]
    shapes.files = [task.path for task in tasks if task.path]
    _warn(shapes.skipped, (doubt for harvest in ordered for doubt in harvest.doubts))
    return shapes, [i for i, item in enumerate(found) if item.guessed_open]


def _warn(skipped: Iterable[Omission], doubts: Iterable[Omission]) -> None:
    messages = [f"skipped {omission}" for omission in skipped]
    items: dict[str, list[str]] = {}
    for item, doubt in doubts:
        items.setdefault(doubt, []).append(item)
    for doubt, names in items.items():
        rest = len(names) - NAMED_IN_WARNING
        more = f" and {rest} more" if rest > 0 else ""
        messages.append(f"{'; '.join(names[:NAMED_IN_WARNING])}{more}: {doubt}")
    for message in messages:
        warnings.warn(message, ShapeWarning, stacklevel=4)
