"""`shapeseek match`."""

from typing import Annotated

from typer import Argument, Option

import shapeseek as ss

from ._options import Background, Comparing, Html, QueryClosed, QueryId
from ._output import MatchOutput
from ._reading import Reading, choose


def match(
    a: Annotated[str, Argument(metavar="A", help="The first shape's file.")],
    b: Annotated[str, Argument(metavar="B", help="The second's. The pose takes A onto B.")],
    *,
    comparing: Comparing,
    background: Background = None,
    output: MatchOutput,
    html: Html = None,
    query_id: QueryId = None,
    id: Annotated[
        str | None,
        Option("--id", metavar="ID", help="Which shape to take, if the second holds several."),
    ] = None,
    query_closed: QueryClosed = None,
    reading: Reading,
) -> None:
    """Compare two shapes and line them up.

    \b
    Example:
      shapeseek match query.png shapes/key-003.png --html match.html
    """
    reading.protect(output.file, html)
    first = choose(reading.shapes(a, closed=query_closed), query_id, a, "--query-id")
    second = choose(reading.shapes(b), id, b, "--id")
    unrelated = None if background is None else reading.shapes(background)
    found = ss.match(first, second, background=unrelated, **comparing.options(progress=False))
    output.matches([found], html)
