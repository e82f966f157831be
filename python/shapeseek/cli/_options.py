"""The options of the comparing calls, under their names in Python."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from ._messages import at_terminal

Threads = Annotated[
    int | None, Option(metavar="N", help="The most threads to use.  [default: one a core]")
]
Background = Annotated[
    str | None,
    Option(metavar="PATH", help="The shapes that count as unrelated, for the p-value."),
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
