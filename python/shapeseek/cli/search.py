"""`shapeseek search`."""

from typing import Annotated

from typer import Argument, Option

import shapeseek as ss

from ._messages import note
from ._options import Background, Comparing, Html, QueryClosed, QueryId, Rerank
from ._output import MatchOutput
from ._reading import Reading, choose
from .index import Group, Where, filter_of, searched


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
    where: Where = None,
    group: Group = None,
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
    index = searched(targets, reading, comparing.threads)
    if len(index) == 1 < len(queries):
        note(f"searched for {len(queries):,} shapes in a catalogue of one: the query comes first")
    unrelated = None if background is None else reading.shapes(background)
    options = {"exhaustive": exhaustive, "background": unrelated, **comparing.options()}
    found = index.search_many(
        queries, k, rerank=rerank, where=filter_of(where), group=group, **options
    )
    output.matches([hit for hits in found for hit in hits], html)
