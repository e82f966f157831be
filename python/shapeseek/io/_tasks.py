"""Dividing a source into its files and objects, and reading each."""

import os
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .._progress import thread_count
from .._shape import Shape
from .._side_by_side import Check, side_by_side
from . import _files, _memory, formats
from ._gather import Harvest, gather
from ._ids import Origin
from ._raster import png_parts
from ._record import Options, Record
from ._shapes import Omission

# Images that a thread takes at a time. More make it wait less often for the interpreter lock;
# fewer share the work out more evenly.
BATCH = 32


class Task(NamedTuple):
    """One file or object to read."""

    source: Any  # a `File`, or the object
    name: str  # what messages call it
    id: str | None = None  # of a file: its path below the sources' common folder

    @property
    def is_named(self) -> bool:
        """Whether it was asked for by name, and so must give a shape."""
        return self.id is None or bool(self.source.named)


def plan(source: Any) -> list[Task]:
    """The files and objects of a source, in order."""
    items: list[_files.File | Task] = []
    for name, item in _flatten(source, None):
        if isinstance(item, str | os.PathLike) and not _memory.is_wkt(item):
            items += _files.find(item)
        else:
            items.append(Task(item, name))
    ids = _files.ids([item for item in items if isinstance(item, _files.File)])
    return [item if isinstance(item, Task) else Task(item, item.path, next(ids)) for item in items]


def run(
    tasks: Sequence[Task], options: Options, threads: int | None
) -> Generator[tuple[int, Harvest], None, None]:
    """Each task's number and result.

    Images come last, since a photograph that another file annotates is not a silhouette to trace.
    Only they use threads: decoding and tracing release the interpreter lock, and parsing does not.
    """
    annotated: set[str] = set()
    images = []
    for i, task in enumerate(tasks):
        if task.id is not None and not task.source.unread and formats.is_image(task.name):
            images.append(i)
        else:
            harvest = _read(task, options)
            annotated |= harvest.images
            yield i, harvest
    traced = []
    for i in images:
        if annotated and not tasks[i].is_named and Path(tasks[i].name).name in annotated:
            yield (
                i,
                Harvest(passed_over=[Omission(tasks[i].name, "another file holds its outlines")]),
            )
        else:
            traced.append(i)
    if traced:
        harvests = _read_images([tasks[i] for i in traced], options, thread_count(threads))
        yield from zip(traced, harvests, strict=True)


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


def _read(task: Task, options: Options) -> Harvest:
    source, name, id = task
    if isinstance(source, Shape):
        return Harvest([source], [Origin(given=source.id)])
    if id is None:
        return gather(partial(_memory.records, source, options), name, None, options)
    if source.unread:
        return Harvest(passed_over=[Omission(name, source.unread)])
    return gather(partial(formats.records, Path(name), options), name, id, options)


def _read_images(tasks: Sequence[Task], options: Options, threads: int) -> Iterator[Harvest]:
    batches, start = [], 0
    while start < len(tasks):  # smaller toward the end, so that the threads finish together
        batches.append(tasks[start : start + min(BATCH, 1 + (len(tasks) - start) // (4 * threads))])
        start += len(batches[-1])

    def job(batch: Sequence[Task], check: Check) -> list[Harvest]:
        harvests = []
        for harvest in _read_batch(batch, options):
            check()
            harvests.append(harvest)
        return harvests

    for harvests in side_by_side(job, batches, threads):
        yield from harvests


def _read_batch(tasks: Sequence[Task], options: Options) -> Iterator[Harvest]:
    for task, parts in zip(tasks, png_parts([task.name for task in tasks], options), strict=True):
        records = [Record(parts.copy, y_down=True)]
        yield gather(records.copy, task.name, task.id, options) if parts else _read(task, options)
