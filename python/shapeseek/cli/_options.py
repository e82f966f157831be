"""The options of the comparing calls, under their names in Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option

from ._messages import at_terminal


def page_name(path: Path | None) -> Path | None:
    """Someone who takes --html for a switch must not lose the file that they name next."""
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise BadParameter(f"it takes the name of a page to write, which ends in .html, not {path}")
    return path


Sources = Annotated[list[str], Argument(metavar="SHAPES", help="Files, folders or globs.")]
Threads = Annotated[
    int | None, Option(metavar="N", help="The most threads to use.  [default: one a core]")
]
Background = Annotated[
    str | None,
    Option(metavar="PATH", help="The shapes that count as unrelated, for the p-value."),
]
Html = Annotated[
    Path | None,
    Option(
        "--html",
        metavar="FILE",
        callback=page_name,
        help="Also write a page with a picture of each result.",
    ),
]
Rerank = Annotated[
    Literal["meta", "transduction", "diffusion"] | None,
    Option(help="Also count the neighbours that two shapes share."),
]
QueryId = Annotated[
    str | None, Option(metavar="ID", help="Which shape to take, if the first file holds several.")
]
QueryClosed = Annotated[
    bool | None,
    Option("--query-closed/--query-open", help="As --closed and --open, for the first file alone."),
]


@dataclass
class Comparing:
    """How shapes are compared."""

    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="whole for complete outlines, partial for open, broken or hidden ones; auto takes"
            " partial if a shape is open. From the papers: smith-waterman, spectral-sc,"
            " spectral-idsc, dp-sc, dp-idsc, dp-das.",
        ),
    ] = "auto"
    mirror: Annotated[bool, Option(help="May a shape be flipped?")] = True
    rotation: Annotated[bool, Option(help="May it be turned?")] = True
    scale: Annotated[bool, Option(help="May it be resized?")] = True
    threads: Threads = None

    def __post_init__(self) -> None:
        from .._progress import thread_count
        from ..methods import resolve

        # A slip in either is reported now, not after a large folder has been read.
        resolve(self.method)
        thread_count(self.threads)

    def options(self, *, progress: bool = True) -> dict[str, Any]:
        """The keywords of a comparing call; with `progress`, a bar if stderr is a terminal."""
        return {**vars(self), "progress": at_terminal()} if progress else dict(vars(self))
