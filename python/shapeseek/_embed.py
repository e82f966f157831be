"""`embed`: a short signature of each shape."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._comparison import blocks
from ._errors import ShapeError
from ._executor import Work
from ._progress import Progress, reporter, thread_count
from ._shape import Shape
from .io import Source, read

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Raised whenever signatures change, so that saved indexes work theirs out again.
SIGNATURE_VERSION = 1


def embed(
    shapes: Source,
    *,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor | None = None,
) -> NDArray[np.float32]:
    """A signature of each closed shape: a unit vector, compared by Euclidean distance.

    It does not depend on the shape's pose or handedness, nor on the other shapes. Use it for
    clustering, as features, or in a vector database. `match` is more accurate.

    Parameters
    ----------
    shapes
        Anything that `read` takes.
    threads, progress, executor
        As in `pairwise`.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> embed(datasets.catalogue(5)).shape
    (5, 96)
    """
    work = Work(threads, progress, executor)
    outlines = read(shapes, threads=threads)
    refuse_open(outlines)
    signatures, done = np.empty((len(outlines), len(load_projection())), np.float32), 0
    # Without their metadata, which a worker has no use for and which may not pickle.
    bare = outlines if executor is None else (shape.renamed(None, {}) for shape in outlines)
    tasks = ((block, work.task_threads) for block in blocks(bare))
    with reporter(progress, "embedding") as report:
        for block in work.each(_signatures, tasks):
            signatures[done : done + len(block)] = block
            done += len(block)
            report(done, len(outlines))
    return signatures


def _signatures(shapes: list[Shape], threads: int | None) -> NDArray[np.float32]:
    return _core.signatures(shapes, load_projection(), (thread_count(threads), None))


def refuse_open(shapes: Sequence[Shape]) -> None:
    for shape in shapes:
        if not shape.closed:
            raise ShapeError(
                f"{shape.id}: an open curve has no signature; "
                'compare it with method="partial", or read it with closed=True'
            )


@cache
def load_projection() -> NDArray[np.float32]:
    """What `benches/fit_signature.py` fitted on generated shapes."""
    with (files(__package__) / "signature.npy").open("rb") as file:
        return np.ascontiguousarray(np.load(file), np.float32)
