"""`shapeseek demo`."""

from __future__ import annotations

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
    output.matches(find_hidden_hand(), html)
    note(
        f"searched {CATALOGUE} generated shapes for hand-{HIDDEN:03}, which had been partly"
        " covered, roughened, turned and enlarged"
    )
    note(f"open {html} in a browser to see the matches")


def find_hidden_hand() -> ss.Matches:
    covered = ss.datasets.cover(ss.datasets.hand(HIDDEN), share=(0.25, 0.35))
    query = ss.datasets.pose(ss.datasets.add_noise(covered), angle=35, scale=1.6)
    index = ss.Index(ss.datasets.catalogue(CATALOGUE))
    return index.search(query.renamed("covered hand"), k=6, method="partial")
