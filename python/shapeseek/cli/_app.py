"""The list of commands."""

from typing import Annotated

import typer

import shapeseek as ss

from . import index
from ._command import add_command, new_app
from .convert import convert
from .demo import demo
from .evaluate import evaluate
from .joins import joins
from .match import match
from .matrix import matrix
from .search import search
from .show import show

app = new_app(
    """Match 2D outlines: which shape, which parts, what pose, and how unlikely by chance.

    \b
    Examples:
      shapeseek demo
      shapeseek search query.png shapes -k 5
    """
)
for command in (demo, show, match, search, joins, matrix, evaluate, convert):
    add_command(app, command)
app.add_typer(index.app, name="index")


def _version(asked: bool) -> None:
    if asked:
        print(f"shapeseek {ss.__version__} ({ss.kernels.simd_level()})")
        raise typer.Exit


@app.callback()
def _shapeseek(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_version,
            is_eager=True,
            help="Print the version and the instruction set in use.",
        ),
    ] = False,
) -> None:
    """The options that come before a command."""
