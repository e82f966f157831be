"""`Shape`: an outline that has been checked."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import flag
from ._errors import ShapeError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_POINTS = 10_000_000


class Shape:
    """A closed outline or an open curve.

    Input is checked here, once: anything that is a `Shape` can be scored. Shapes are immutable.

    Parameters
    ----------
    points
        Rows of x, y in order along the outline, from any start and in either direction.
        OpenCV's (n, 1, 2) layout is accepted.
    closed
        Whether the last point joins the first. `None` decides from the points: open if the gap
        between the ends is over 10 times the longest step.
    id
        The name under which the shape appears in results.
    meta
        Attributes that travel with the shape to the results.
    y_down
        Whether y grows downward, as in an image. `None` means "as the other shape".
    axes
        ``"yx"`` for rows of (row, column), as scikit-image gives. Read as x, y they would be the
        mirror image.

    Raises
    ------
    ShapeError
        If the points are not an outline.

    Examples
    --------
    >>> Shape([(0, 0), (4, 0), (0, 3)], id="triangle")
    <Shape 'triangle': closed, 3 points>
    """

    __slots__ = ("closed", "id", "meta", "points", "y_down")

    points: NDArray[np.float64]
    closed: bool
    id: str | None
    meta: Mapping[str, Any]
    y_down: bool | None

    def __init__(
        self,
        points: ArrayLike,
        *,
        closed: bool | None = True,
        id: str | None = None,
        meta: Mapping[str, Any] | None = None,
        y_down: bool | None = None,
        axes: Literal["xy", "yx"] = "xy",
    ) -> None:
        if axes not in ("xy", "yx"):
            raise ShapeError(f'axes must be "xy" or "yx", not {axes!r}')
        try:
            xy = _as_rows(points, axes)
            closed = None if closed is None else flag("closed", closed)
            y_down = None if y_down is None else flag("y_down", y_down)
            if not (meta is None or hasattr(meta, "keys")):
                raise ValueError(f"meta must be a dict, not {meta!r}")
            closed = _core.check_outline(xy, closed)
        except ValueError as error:
            raise ShapeError(f"{'shape' if id is None else id}: {error}") from None
        if axes == "yx" and y_down is None:
            y_down = True
        self._fill(xy, closed, id, meta, y_down)

    def _fill(
        self,
        points: NDArray[np.float64],
        closed: bool,
        id: str | None,
        meta: Mapping[str, Any] | None,
        y_down: bool | None,
    ) -> None:
        points.setflags(write=False)
        fill = object.__setattr__
        fill(self, "points", points)
        fill(self, "closed", closed)
        fill(self, "id", None if id is None else str(id))
        fill(self, "meta", {} if meta is None else dict(meta))
        fill(self, "y_down", None if y_down is None else bool(y_down))

    @classmethod
    def _checked(
        cls,
        points: NDArray[np.float64],
        closed: bool,
        id: str | None,
        meta: Mapping[str, Any] | None,
        y_down: bool | None,
    ) -> Self:
        """A shape from parts that were a `Shape` before, so need no second check."""
        shape = object.__new__(cls)
        shape._fill(points, closed, id, meta, y_down)
        return shape

    def renamed(self, id: str | None, meta: Mapping[str, Any] | None = None) -> Self:
        """The same outline under another id and, if given, other metadata."""
        meta = self.meta if meta is None else meta
        return self._checked(self.points, self.closed, id, meta, self.y_down)

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """Draw the shape on matplotlib axes, by default those of a new figure, and return them."""
        from .report._plots import plot_shape

        return plot_shape(self, ax)

    def _repr_svg_(self) -> str:
        from .report._page import notebook_shape

        return notebook_shape(self)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a Shape cannot be changed: make a new one to set {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return self._checked, (self.points, self.closed, self.id, self.meta, self.y_down)

    def __repr__(self) -> str:
        name = "" if self.id is None else f" {self.id!r}"
        return f"<Shape{name}: {'closed' if self.closed else 'open'}, {len(self.points)} points>"


def _as_rows(points: ArrayLike, axes: str) -> NDArray[np.float64]:
    """A private float64 copy of `points`, as rows of x, y."""
    rows = points if type(points) is np.ndarray and points.dtype.kind in "fiu" else _numbers(points)
    if rows.size == 0:
        raise ValueError("there are no points")
    if rows.ndim == 3 and rows.shape[1] == 1:
        rows = rows[:, 0]
    if rows.shape[1:] != (2,):
        hint = ""
        if rows.ndim == 2:
            hint = ": transpose it" if len(rows) == 2 else ": keep the two columns that are x and y"
        if rows.ndim > 1 and min(rows.shape[:2]) > 3:
            hint = ": use read for a mask or an image"
        raise ValueError(f"points must be rows of x, y, but the array is {np.shape(points)}{hint}")
    if len(rows) > MAX_POINTS:
        raise ValueError(f"{len(rows):,} points is over the limit of {MAX_POINTS:,} an outline")
    xy = np.ascontiguousarray(rows[:, ::-1] if axes == "yx" else rows, np.float64)
    # NumPy's own copy lets go of the GIL, and threads that read images then queue to get it back.
    return np.ndarray(xy.shape, np.float64, xy.tobytes())


def _numbers(points: ArrayLike) -> NDArray[np.float64]:
    if isinstance(points, str | os.PathLike):
        raise ValueError("this takes points; use read for a file")
    if isinstance(points, Shape):
        raise ValueError("this takes points; give the shape's .points, or use .renamed")
    if np.any(getattr(points, "_mask", False)):  # np.asarray would show what the mask hides
        raise ValueError("some points are masked; leave them out")
    try:
        given = np.asarray(points)
        if given.dtype.kind in "bc":
            raise ValueError(f"they are {given.dtype}; use read for a mask")
        return given.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"points must be pairs of real numbers ({error})") from None
