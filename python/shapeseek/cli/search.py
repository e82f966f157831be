"""`shapeseek search`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Argument, Option

import shapeseek as ss

from ._messages import note
from ._options import Background, Comparing, Html, QueryClosed, QueryId, Rerank
from ._output import MatchOutput
from ._reading import Reading, choose, is_saved


def search(
    query: Annotated[str, Argument(metavar="QUERY", help="The shape, or shapes, to look for.")],
    targets: Annotated[
        list[str], Argument(metavar="TARGETS", help="A saved index, or files, folders or globs.")
    ],
    *,
    k: Annotated[int, Option("-k", "--k", metavar="N", min=1, help="Matches for each query.")] = 10,
    comparing: Comparing,
    rerank: Rerank = None,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Give every target the full score.")
    ] = False,
    where: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Search only shapes with this metadata. May be repeated."),
    ] = None,
    group: Annotated[
        str | None,
        Option(metavar="KEY", help="Give only the best match for each value of this key."),
    ] = None,
    background: Background = None,
    output: MatchOutput,
    html: Html = None,
    query_id: QueryId = None,
    query_closed: QueryClosed = None,
    reading: Reading,
) -> None:
    """List the shapes that match a query best.

    A match with an e-value under 0.05 is unlikely to be chance.

    \b
    Example:
      shapeseek search query.png shapes -k 5
    """
    reading.protect(output.file, html)
    queries: list[ss.Shape] = reading.shapes(query, closed=query_closed)
    if query_id is not None:
        queries = [choose(queries, query_id, query, "--query-id")]
    index = _searched(targets, reading, comparing.threads)
    if len(index) == 1 < len(queries):
        note(f"searched for {len(queries):,} shapes in a catalogue of one: the query comes first")
    unrelated = None if background is None else reading.shapes(background)
    options = {"exhaustive": exhaustive, "background": unrelated, **comparing.options()}
    found = index.search_many(
        queries, k, rerank=rerank, where=_filter_of(where), group=group, **options
    )
    output.matches([hit for hits in found for hit in hits], html)


def _searched(targets: Sequence[str], reading: Reading, threads: int | None) -> ss.Index:
    """The saved index that `targets` name, or else an index of the shapes in them."""
    saved = next(filter(is_saved, targets), None)
    if saved is None:
        return ss.Index(reading.shapes(targets, threads=threads))
    if len(targets) > 1:
        raise ss.ShapeError(f"{saved}: a saved index is searched alone; add the others to it")
    return reading.saved(saved)


def _filter_of(where: Sequence[str] | None) -> dict[str, Any] | None:
    """A filter that compares metadata as text. Values given for one key are alternatives."""
    wanted: dict[str, set[str]] = {}
    for condition in where or ():
        key, equals, value = condition.partition("=")
        if not equals:
            raise ss.ShapeError(f"--where takes KEY=VALUE, not {condition!r}")
        wanted.setdefault(key, set()).add(value)
    tests = {key: lambda value, among=among: str(value) in among for key, among in wanted.items()}
    return tests or None
