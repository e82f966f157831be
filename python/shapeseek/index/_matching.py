"""From a search's options to its matches: the filter, the statistics and the re-ranking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import _reranking
from .._background import OWN_BACKGROUND, Background, Chance, ignores_size
from .._comparison import Comparison, Freedom
from .._executor import Work
from .._results import Match, Matches
from .._shape import Shape
from ..io import Source
from ..methods import Method, resolve
from . import _search, _selection
from ._plan import Found, Plan
from ._selection import Where
from ._tiles import Scores
from ._view import NO_ROWS, View


def planned(
    view: View,
    queries: Sequence[Shape],
    k: int,
    method: str | Method,
    freedom: Freedom,
    *,
    where: Where | None,
    group: str | None,
    rerank: str | None,
    exhaustive: bool,
    own_background: bool,
) -> Plan:
    """A filtered search is that of an index of only the shapes that pass."""
    _reranking.check(rerank)
    mask = None if where is None else _selection.allowed(view, where)
    rows = view.rows if mask is None else np.flatnonzero(mask)
    any_open = view.any_open if mask is None else bool(mask[view.open_rows].any())
    chosen = resolve(method, any_open=any_open or not all(query.closed for query in queries))
    sample = NO_ROWS
    if own_background and len(rows) >= OWN_BACKGROUND:
        sample = view.sample if mask is None else view.sample_among(mask)
    depth = 0 if rerank is None else max(_reranking.DEPTH, k)
    k, comparison = min(k, max(len(rows), 1)), Comparison(chosen, freedom)
    return Plan(view, comparison, rows, k, bool(exhaustive), group, depth, sample)


def matches(
    plan: Plan, queries: list[Shape], rerank: str | None, background: Source | None, work: Work
) -> list[Matches]:
    comparison = replace(plan.comparison, threads=work.threads)
    own = len(plan.sample) > 0
    unrelated = None if own else Background.given(comparison, background)
    results = []
    for query, found in zip(queries, _search.run(plan, queries, len(queries), work), strict=True):
        chance: Chance | Background
        if own and found.sample is not None and not ignores_size(comparison):
            chance = Chance.fit(found.sample, "index")
        else:
            if unrelated is None:
                sample = plan.view.described(comparison, plan.sample)
                unrelated = Background.of(comparison, sample, "index")
            chance = unrelated
        new = None
        if rerank is not None and len(found.rows):
            found, new = _reranked(plan, comparison, query, found, rerank)
        hits = list(zip(plan.view.shapes(found.rows), found.scores.tolist(), strict=True))
        scored = Match._scored(query, hits, comparison, chance, searched=len(plan.rows))
        if new is not None:
            pairs = zip(scored, new.tolist(), strict=True)
            scored = [replace(match, rerank_score=score) for match, score in pairs]
        results.append(Matches(scored))
    return results


def _reranked(
    plan: Plan, comparison: Comparison, query: Shape, found: Found, name: str
) -> tuple[Found, Scores]:
    """The hits by their new scores, which come from the pairs among the query and its shortlist."""
    rising = np.sort(found.rows)

    def matrix(comparison: Comparison) -> Scores:
        best_first = rising.searchsorted(found.rows)
        shortlist = plan.view.described(comparison, rising).take(best_first)
        engine = comparison.method._engine
        return comparison.matrix(engine.join([comparison.describe([query]), shortlist]))

    new = _reranking.reranked(name, comparison, matrix, row=0)[1:]
    places = plan.order(found.rows, -new).leaders(plan.k)
    return Found(found.rows[places], found.scores[places]), new[places]
