"""`shapeseek search`."""

from typing import Annotated

from typer import Argument, Option

import shapeseek as ss

from ._options import Background, Comparing, QueryClosed, QueryId
from ._output import Output
from ._reading import Reading, choose


def search(
    query: Annotated[str, Argument(metavar="QUERY", help="The shape, or shapes, to look for.")],
    targets: Annotated[
        list[str], Argument(metavar="TARGETS", help="Files, folders or globs to look in.")
    ],
    *,
    k: Annotated[int, Option("-k", "--k", metavar="N", min=1, help="Matches for each query.")] = 10,
    comparing: Comparing,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Give every target the full score.")
    ] = False,
    background: Background = None,
    output: Output,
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
    reading.protect(output.file)
    queries: list[ss.Shape] = reading.shapes(query, closed=query_closed)
    if query_id is not None:
        queries = [choose(queries, query_id, query, "--query-id")]
    index = ss.Index(reading.shapes(targets, threads=comparing.threads))
    unrelated = None if background is None else reading.shapes(background)
    options = {"exhaustive": exhaustive, "background": unrelated, **comparing.options()}
    output.matches([hit for shape in queries for hit in index.search(shape, k, **options)])
