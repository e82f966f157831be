"""Putting what the files and objects of a source gave into one result."""

import pickle
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from typing import Any, TypeVar

from .._errors import ShapeError, ShapeWarning
from .._progress import Progress, reporter
from .._shape import Shape
from . import _ids, _tasks
from ._gather import Harvest
from ._record import Options
from ._shapes import Omission, Shapes

Kept = TypeVar("Kept")

# Items named in a warning that applies to many.
NAMED_IN_WARNING = 3
# Bytes of shapes that `spooled` holds in memory before it turns to a file.
SPOOLED_BYTES = 1 << 25


def collect(
    source: Any, options: Options, skip: bool, threads: int | None, progress: Progress
) -> Shapes:
    """The shapes of a source, with an account of what gave none."""
    shapes = Shapes()
    guessed: set[Shape] = set()

    def keep(harvest: Harvest) -> list[Shape]:
        guessed.update(harvest.guessed_open)
        return harvest.shapes

    ids, kept = _harvest(source, options, skip, threads, progress, keep, shapes)
    shapes += map(_ids.named, (shape for some in kept for shape in some), ids)
    shapes.guessed_open = [shape for shape in shapes if shape in guessed]
    return shapes


def spooled(
    source: Any, *, threads: int | None = None, progress: Progress = None
) -> tuple[list[str | None], Iterator[Shape]]:
    """The ids and the shapes of ``read(source, numbered=False)``, without holding all the shapes.

    An id can depend on the last file, so every file is read first, and any fault is raised before
    the first shape. Meanwhile the shapes wait in a temporary file that has no name.
    """
    with ExitStack() as stack:
        spool = stack.enter_context(tempfile.SpooledTemporaryFile(SPOOLED_BYTES))

        def keep(harvest: Harvest) -> int | list[Shape]:
            if not (harvest.origins and harvest.origins[0].file):
                return harvest.shapes  # from memory, so their metadata may not pickle
            place = spool.tell()
            pickle.dump(harvest.shapes, spool, pickle.HIGHEST_PROTOCOL)
            return place

        ids, kept = _harvest(source, Options(), False, threads, progress, keep, Shapes())

        def shapes(closer: ExitStack) -> Iterator[Any]:
            with closer:
                yield  # once started, a generator closes the file even if it is dropped
                for some in kept:
                    if isinstance(some, int):
                        spool.seek(some)
                    yield from pickle.load(spool) if isinstance(some, int) else some

        next(waiting := shapes(stack.pop_all()))
    return ids, map(_ids.named, waiting, ids)


def _harvest(
    source: Any,
    options: Options,
    skip: bool,
    threads: int | None,
    progress: Progress,
    keep: Callable[[Harvest], Kept],
    account: Shapes,
) -> tuple[list[str | None], list[Kept]]:
    """All ids, and what `keep` makes of each harvest, in order. Omissions go to `account`."""
    tasks = _tasks.plan(source)
    kept: list[Any] = [None] * len(tasks)
    origins: list[Sequence[_ids.Origin]] = [()] * len(tasks)
    notes = {}
    results = _tasks.run(tasks, options, threads)
    with closing(results), reporter(progress, "Reading") as report:
        for done, (i, harvest) in enumerate(results, 1):
            if not (harvest.shapes or harvest.skipped) and tasks[i].is_named:
                harvest = Harvest(skipped=harvest.passed_over)
            if harvest.skipped and not skip:
                raise ShapeError(str(harvest.skipped[0]))
            if harvest.passed_over or harvest.skipped or harvest.doubts:
                notes[i] = harvest.passed_over, harvest.skipped, harvest.doubts
            kept[i], origins[i] = keep(harvest), harvest.origins
            report(done, len(tasks))

    doubts = []
    for _, (passed_over, skipped, doubted) in sorted(notes.items()):
        account.passed_over += passed_over
        account.skipped += skipped
        doubts += doubted
    account.files = [task.name for task in tasks if task.id is not None]
    _warn(account.skipped, doubts)
    ids = _ids.settle([origin for some in origins for origin in some])
    if not (ids or account.skipped) and isinstance(source, str | PathLike):
        example = f" ({account.passed_over[0]})" if account.passed_over else ""
        raise ShapeError(f"{source}: there are no outlines in it{example}")
    return ids, kept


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
        warnings.warn(message, ShapeWarning, stacklevel=5)
