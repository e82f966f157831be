"""`shapeseek demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import shapeseek as ss

from ._messages import note
from ._options import page_name
from ._output import MatchOutput
from ._reading import Reading

CATALOGUE = 300
HIDDEN = 7


def demo(
    *,
    examples: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Also write the manual's example files in this new folder."),
    ] = None,
    html: Annotated[
        Path, Option("--html", metavar="FILE", callback=page_name, help="Where to write the page.")
    ] = Path("shapeseek-demo.html"),
    output: MatchOutput,
) -> None:
    """Find a partly hidden shape in a generated catalogue.

    \b
    Example:
      shapeseek demo --examples playground
    """
    Reading().protect(output.file, html)
    if examples:
        from ._examples import write_examples

        write_examples(examples)
        note(f"wrote the example files in {examples}")
    index = ss.Index(ss.datasets.catalogue(CATALOGUE))
    original = ss.datasets.hand(HIDDEN)
    hidden = ss.datasets.cover(original, (0.2, 0.3), seed=1)
    query = ss.datasets.pose(ss.datasets.add_noise(hidden), angle=130, scale=1.6).renamed("query")
    note(
        f"searched {len(index)} generated shapes for {original.id}, which had been partly covered,"
        " roughened, turned and enlarged"
    )
    output.matches(index.search(query, k=5), html)
    note(f"open {html} in a browser to see the matches")
