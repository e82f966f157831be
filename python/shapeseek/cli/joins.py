"""`shapeseek joins`."""

from typing import Annotated

from typer import Argument, Option

import shapeseek as ss

from ._messages import at_terminal, note
from ._options import Html, Threads
from ._output import MatchOutput
from ._reading import Reading


def joins(
    pieces: Annotated[list[str], Argument(metavar="PIECES", help="Files, folders or globs.")],
    *,
    k: Annotated[int, Option("-k", "--k", metavar="N", min=1, help="Mates for each piece.")] = 5,
    mirror: Annotated[bool, Option(help="May some pieces lie face down?")] = False,
    rotation: Annotated[bool, Option(help="May pieces have been turned?")] = True,
    scale: Annotated[bool, Option(hidden=True)] = False,
    gap: Annotated[
        float | None,
        Option(metavar="LENGTH", help="The space between two mates' edges.  [default: measured]"),
    ] = None,
    points: Annotated[int, Option(metavar="N", help="Points round a typical piece.")] = 256,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Give every pair the full score.")
    ] = False,
    threads: Threads = None,
    output: MatchOutput,
    html: Html = None,
    reading: Reading,
) -> None:
    """For each piece, list the pieces that fit against it.

    All pieces must be at one scale. A join with an e-value under 0.05 is unlikely to be chance.

    \b
    Example:
      shapeseek joins pieces -k 3 --html joins.html
    """
    reading.protect(output.file, html)
    shapes = reading.shapes(pieces, threads=threads)
    if len(shapes) == 1:
        note("there is only one piece: if a picture holds several, add --objects all")
    found = ss.joins(
        shapes,
        k,
        mirror=mirror,
        rotation=rotation,
        scale=scale,
        gap=gap,
        points=points,
        exhaustive=exhaustive,
        threads=threads,
        progress=at_terminal(),
    )
    output.matches(found, html)
