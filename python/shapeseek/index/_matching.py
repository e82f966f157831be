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
from ._plan import Plan
from ._reranker import Reranker
from ._selection import Where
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
    k, comparison = min(k, max(len(rows), 1)), Comparison(chosen, freedom)
    depth = 0 if rerank is None else max(_reranking.DEPTH, k)
    return Plan(view, comparison, rows, k, bool(exhaustive), group, depth, sample)


def matches(
    plan: Plan, queries: list[Shape], rerank: str | None, background: Source | None, work: Work
) -> list[Matches]:
    comparison = replace(plan.comparison, threads=work.threads)
    own = len(plan.sample) > 0
    unrelated = None if own else Background.given(comparison, background)
    founds = list(_search.run(plan, queries, len(queries), work))
    reranker = None if rerank is None else Reranker(plan, comparison, rerank, founds)
    results = []
    for query, found in zip(queries, founds, strict=True):
        chance: Chance | Background
        if own and found.sample is not None and not ignores_size(comparison):
            chance = Chance("index", found.sample)
        else:
            chance = unrelated = unrelated or Background.of(
                comparison, plan.view.described(comparison, plan.sample), "index"
            )
        new = None
        if reranker and len(found.rows):
            found, new = reranker(query, found)
        hits = list(zip(plan.view.shapes(found.rows), found.scores.tolist(), strict=True))
        scored = Match._scored(query, hits, comparison, chance, searched=len(plan.rows))
        if new is not None:
            pairs = zip(scored, new.tolist(), strict=True)
            scored = [replace(match, rerank_score=score) for match, score in pairs]
        results.append(Matches(scored))
    return results
