"""Scenes on matplotlib axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._extras import require
from ._scene import GREY, INK, VERMILION, Scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Users' text is never read as a formula or as TeX.
AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

# In a grid: a cell's side in inches, the share of it that its picture takes, and the height of a
# row, in cells, that leaves room for a caption of two lines of `CAPTION_LETTERS` each.
CELL_INCHES, PICTURE, ROW, CAPTION_LETTERS = 1.7, 0.88, 1.2, 26
CAPTION_POINTS = 8


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The caller's axes, or those of a new figure of this size in inches."""
    if ax is None:
        pyplot = require("matplotlib.pyplot", extra="plot")
        ax = pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    assert ax is not None
    return ax


def draw(scene: Scene, ax: Axes, *, graded: bool = False, alone: bool = True) -> None:
    """Draw a scene in its own coordinates. If `graded`, matched lines show their deviation.

    A scene that is not `alone` leaves the limits of the axes to the caller.
    """
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.colors import Normalize

    largest = [float(s.deviation.max()) for s in scene.strokes if s.deviation is not None]
    low, high = scene.bounds()
    # Rounding error is not worth a range of colours.
    norm, shaded = Normalize(0, max([1e-3 * abs(high - low), *largest])), None
    for stroke in scene.strokes:
        lines = np.stack([stroke.lines.real, stroke.lines.imag], axis=-1)
        style: dict[str, Any] = {"linewidths": stroke.width, "joinstyle": "round", "zorder": 2}
        if stroke.fill:
            style |= {"facecolors": stroke.fill, "edgecolors": stroke.colour}
            ax.add_collection(PolyCollection(list(lines), **style), alone)
        elif graded and stroke.deviation is not None:
            steps = np.stack([lines[0, :-1], lines[0, 1:]], axis=1)
            style |= {"linewidths": 1.5 * stroke.width, "capstyle": "round", "norm": norm}
            shaded = LineCollection(list(steps), array=stroke.deviation[1:], **style)
            shaded.set_cmap("viridis")
            ax.add_collection(shaded, alone)
        else:
            colour = GREY if graded and stroke.colour == VERMILION else stroke.colour
            style |= {"colors": colour, "linestyles": "dashed" if stroke.dashed else "solid"}
            ax.add_collection(LineCollection(list(lines), **style), alone)
    if alone:
        ax.set_aspect("equal")
        ax.autoscale_view()
        ax.yaxis.set_inverted(scene.y_down)
    if shaded is not None:
        ax.figure.colorbar(shaded, cax=ax.inset_axes((1.03, 0.15, 0.03, 0.7)), label="deviation")


def grid_size(cells: int, columns: int) -> tuple[float, float]:
    """Width and height in inches."""
    return CELL_INCHES * columns, CELL_INCHES * ROW * max(-(-cells // columns), 1)


def grid(cells: Sequence[tuple[Scene, list[str], str]], columns: int, ax: Axes | None) -> Axes:
    """Scenes in rows on one pair of axes, each above its shapes' names and a line about it."""
    width, height = grid_size(len(cells), columns)
    ax = axes(ax, width, height)
    room = np.array(ax.get_window_extent().size) / ax.figure.dpi
    letters = CAPTION_POINTS * min(room[0] / width, room[1] / height, 1.3)
    for at, (scene, names, line) in enumerate(cells):
        x, y = at % columns, -ROW * (at // columns)
        draw(scene.fitted(complex(x, y), PICTURE), ax, alone=False)
        most = CAPTION_LETTERS // len(names)  # of a long path, the end says the most
        short = (name if len(name) <= most else f"…{name[1 - most :]}" for name in names)
        caption = f"{', '.join(short)}\n{line}"
        ax.text(x, y - 0.47, caption, ha="center", va="top", size=letters, color=INK, **AS_TEXT)
    ax.set(aspect="equal", xlim=(-0.5, columns - 0.5), ylim=(0.5 - height / CELL_INCHES, 0.5))
    ax.set_axis_off()
    return ax
