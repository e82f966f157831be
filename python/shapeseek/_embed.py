"""`embed`: a short signature of each shape."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._comparison import blocks
from ._errors import ShapeError
from ._progress import Progress, reporter, thread_count
from ._shape import Shape
from .io import Source, read

# Raised whenever signatures change, so that saved indexes work theirs out again.
SIGNATURE_VERSION = 1


def embed(
    shapes: Source, *, threads: int | None = None, progress: Progress = None
) -> NDArray[np.float32]:
    """A signature of each closed shape: a unit vector, compared by Euclidean distance.

    It does not depend on the shape's pose or handedness, nor on the other shapes. Use it for
    clustering, as features, or in a vector database. `match` is more accurate.

    Parameters
    ----------
    shapes
        Anything that `read` takes.
    threads, progress
        As in `pairwise`.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> embed(datasets.catalogue(5)).shape
    (5, 96)
    """
    outlines = read(shapes, threads=threads)
    refuse_open(outlines)
    projection, running = load_projection(), (thread_count(threads), None)
    signatures, done = np.empty((len(outlines), len(projection)), np.float32), 0
    with reporter(progress, "embedding") as report:
        for block in blocks(outlines):
            signatures[done : done + len(block)] = _core.signatures(block, projection, running)
            done += len(block)
            report(done, len(outlines))
    return signatures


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
