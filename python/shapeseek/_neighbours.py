"""`neighbours`: the best few matches of every shape, in place of the whole matrix."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ._arguments import whole_number
from ._comparison import Comparison, Freedom
from ._executor import Work
from ._progress import Progress
from .index import _search
from .index._index import view_of
from .index._plan import Found, Plan
from .index._shortlists import tables_for
from .index._tiles import Portion, Tiling
from .io import Source
from .methods import Method, resolve

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from scipy.sparse import csr_array


def neighbours(
    shapes: Source,
    k: int = 10,
    method: str | Method = "auto",
    *,
    exhaustive: bool = False,
    mirror: bool = True,
    rotation: bool = True,
    scale: bool = True,
    threads: int | None = None,
    progress: Progress = None,
    executor: Executor | None = None,
) -> csr_array[np.float32]:
    """The k-nearest-neighbour graph: each shape's scores against its `k` best others.

    Parameters
    ----------
    shapes
        An `Index`, or anything that `read` takes.
    k, exhaustive
        As in `Index.search`.
    method, mirror, rotation, scale, threads, progress, executor
        As in `pairwise`.

    Returns
    -------
    scipy.sparse.csr_array
        The `k` highest scores off the diagonal in each row of `pairwise`. The functions of
        `shapeseek.rerank` take it as it is.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> graph = neighbours(datasets.catalogue(12), k=3)
    >>> graph.shape, graph.nnz
    ((12, 12), 36)
    """
    from scipy.sparse import csr_array

    work, view = Work(threads, progress, executor), view_of(shapes, threads)
    k = min(whole_number("k", k, 1), max(len(view) - 1, 0))
    chosen = resolve(method, any_open=view.any_open)
    comparison = Comparison(chosen, Freedom.checked(mirror, rotation, scale))
    plan = Plan(view, comparison, view.rows, k + 1, exhaustive=exhaustive)
    columns = np.empty((len(view), k), np.int64)
    scores = np.empty((len(view), k), np.float32)
    for place, found in _searches(plan, work):
        others = np.flatnonzero(found.rows != view.rows[place])[:k]
        columns[place] = np.searchsorted(view.rows, found.rows[others])
        scores[place] = found.scores[others]
    starts = k * np.arange(len(view) + 1)
    graph = csr_array((scores.ravel(), columns.ravel(), starts), shape=(len(view), len(view)))
    graph.sort_indices()
    return graph


def _searches(plan: Plan, work: Work) -> Iterator[tuple[int, Found]]:
    """Each shape's place, and what a search for it finds, in any order."""
    view, count = plan.view, len(plan.rows)
    full = plan.exhaustive or (2 * plan.screened > count and not tables_for(plan, True))
    if full and plan.comparison.method._engine.is_symmetric() and count**2 <= _search.SCORES_A_PASS:
        # Searches would score each pair from both sides.
        shapes = Portion.of(view)
        matrix = Tiling(plan.comparison, shapes, shapes, work).matrix()
        return enumerate(plan.found(plan.rows, scores) for scores in matrix)
    _search.prepare(plan, [True, not view.any_open], work)
    places = _search.similar_together(plan)
    queries = view.outlines(view.rows[places])
    return zip(places.tolist(), _search.run(plan, queries, count, work), strict=True)
