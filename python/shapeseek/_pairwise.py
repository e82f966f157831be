"""`pairwise`: every shape against every other."""

from __future__ import annotations

import os
from collections import defaultdict
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _reranking
from ._comparison import Comparison, Freedom
from ._errors import ShapeError
from ._executor import Work
from ._matrix_file import write_matrix
from ._progress import Progress
from ._shape import Shape
from .index._index import view_of
from .index._tiles import Portion, Tiling
from .index._view import View
from .io import Source
from .methods import NAMES, Method, resolve

if TYPE_CHECKING:
    from concurrent.futures import Executor


def pairwise(
    shapes: Source,
    others: Source | None = None,
    method: str | Method = "auto",
    *,
    rerank: str | None = None,
    mirror: bool = True,
    rotation: bool = True,
    scale: bool = True,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor | None = None,
) -> NDArray[np.float32]:
    """The score of every shape against every other, as a matrix with a row for each of `shapes`.

    Parameters
    ----------
    shapes, others
        An `Index`, or anything that `read` takes. Without `others`, `shapes` are compared with
        each other.
    method, mirror, rotation, scale
        As in `match`.
    rerank
        ``"meta"``, ``"transduction"`` or ``"diffusion"``: give scores that also count the
        neighbours that two shapes share, among `shapes` and `others` together. A shape that is
        in both counts once.
    out
        An ``.npy`` file to write the matrix to, which is then returned memory-mapped. A run that
        was stopped goes on where it was when it is started again.
    overwrite
        Whether `out` may replace a file.
    threads
        The most threads to use. By default, one a core. Scores do not depend on it.
    progress
        `True` for a bar on stderr, or a function of (done, total).
    executor
        A `concurrent.futures.Executor` to share the work out to. Scores do not depend on it.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> pairwise(datasets.catalogue(4)).shape
    (4, 4)
    """
    _reranking.check(rerank)
    if rerank is not None and out is not None:
        raise ShapeError("rerank needs the matrix in memory, not in out=; re-rank neighbours()")
    if isinstance(others, Method):
        raise ShapeError("the second argument is other shapes: write method= before the method")
    if isinstance(others, str) and others in NAMES and not Path(others).exists():
        raise ShapeError(f'the second argument is other shapes: write method="{others}"')
    work = Work(threads, progress, executor)
    rows = Portion.of(view_of(shapes, threads))
    columns = rows if others is None else Portion.of(view_of(others, threads))
    chosen = resolve(method, any_open=rows.view.any_open or columns.view.any_open)
    comparison = Comparison(chosen, Freedom.checked(mirror, rotation, scale))
    tiling = Tiling(comparison, rows, columns, work)
    if out is not None:
        return write_matrix(out, tiling, overwrite=overwrite)
    if rerank is None or 0 in tiling.shape:
        return tiling.matrix()
    both, places = (rows, slice(None)) if others is None else _united(rows, columns)
    scores = _reranking.reranked(rerank, comparison, lambda c: Tiling(c, both, both, work).matrix())
    return np.ascontiguousarray(scores[: len(rows), places])


def _united(rows: Portion, columns: Portion) -> tuple[Portion, list[int]]:
    """The rows and then the other columns, and each column's place among them.

    A shape that is on both sides counts once: its double would be its nearest neighbour.
    """

    def outline(shape: Shape) -> tuple[object, ...]:
        return shape.closed, shape.y_down, blake2b(shape.points.tobytes()).digest()

    shapes, unclaimed, places = list(rows.shapes()), defaultdict(list), []
    for place, shape in enumerate(shapes):
        unclaimed[outline(shape)].append(place)
    for shape in columns.shapes():
        if twins := unclaimed[outline(shape)]:
            places.append(twins.pop(0))
        else:
            places.append(len(shapes))
            shapes.append(shape)
    return Portion.of(View.of(shapes)), places
