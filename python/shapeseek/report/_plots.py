"""Shapes and matches on matplotlib axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, BinaryIO

from .._arguments import choice, whole_number
from .._errors import ShapeError
from .._extras import require
from .._results import Match
from .._shape import Shape
from ..io import Source, read
from . import _scene
from ._axes import AS_TEXT, axes, draw, grid, grid_size
from ._charts import plot_alignment, plot_scores
from ._sentences import figures, name, outline

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A figure of more cells than this is too large to look at, and takes gigabytes to draw.
MOST_CELLS = 2000


def contact_sheet(shapes: Source, *, columns: int | None = None, ax: Axes | None = None) -> Axes:
    """Draw each outline as it was traced, with its id: the quickest check on an input.

    Parameters
    ----------
    shapes
        Anything that `read` takes.
    columns
        Shapes in a row. By default the sheet is a little wider than it is tall.
    ax
        The axes to draw on. By default, those of a new figure.
    """
    listed = read(shapes)
    across = _columns(len(listed), columns)
    return grid([(_scene.traced(s), [name(s)], outline(s)) for s in listed], across, ax)


def save_sheet(shapes: Sequence[Shape], file: BinaryIO, format: str) -> None:
    """Write a contact sheet without pyplot, which would look for a display."""
    across = _columns(len(shapes), None)
    size = grid_size(len(shapes), across)
    figure = require("matplotlib.figure", extra="plot").Figure(figsize=size)
    contact_sheet(shapes, columns=across, ax=figure.add_axes((0, 0, 1, 1)))
    figure.savefig(file, format=format)


def plot_shape(shape: Shape, ax: Axes | None) -> Axes:
    ax = axes(ax, 4, 4)
    draw(_scene.traced(shape), ax)
    ax.set_title(name(shape, ""), **AS_TEXT)
    return ax


def plot_match(match: Match, kind: str, ax: Axes | None) -> Axes:
    choice("kind", kind, ("pair", "overlay", "scores", "alignment"))
    if kind == "scores":
        return plot_scores(match, ax=ax)
    if kind == "alignment":
        return plot_alignment(match, ax=ax)
    if kind == "pair":
        ax = axes(ax, 7, 4.2)
        draw(_scene.side_by_side(match), ax)
        ax.set_axis_off()
    else:
        ax = axes(ax, 6, 5)
        draw(_scene.overlay(match), ax, graded=True)
    names = name(match.query, "query"), "and" if kind == "pair" else "on", name(match.shape)
    ax.set_title(f"{' '.join(names)}\n{figures(match)}", size="medium", **AS_TEXT)
    return ax


def plot_matches(matches: Sequence[Match], columns: int | None, ax: Axes | None) -> Axes:
    one_query = len({match.query for match in matches}) == 1
    across = _columns(len(matches) + one_query, columns)
    cells = [(_scene.traced(m.query), [name(m.query, "")], "query") for m in matches[:one_query]]
    for match in matches:
        names = [name(match.shape)] if one_query else [name(match.query), name(match.shape)]
        cells.append((_scene.overlay(match), names, figures(match)))
    return grid(cells, across, ax)


def _columns(cells: int, asked: int | None) -> int:
    if cells > MOST_CELLS:
        raise ShapeError(
            f"{cells:,} pictures is over the limit of {MOST_CELLS:,} a figure: "
            "draw some of them, or write an HTML page"
        )
    if asked is not None:
        return whole_number("columns", asked, 1)
    return max(min(cells, 6), math.ceil(math.sqrt(1.6 * cells)) * (cells > 6), 1)
