"""The steps of `partial`: the sweep that proposes a pose, closest points, and the evidence."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._errors import ShapeError
from ..io import Source, read_one
from ..methods import Partial


def best_window(
    part: Source, whole: Source, method: Partial | None = None
) -> tuple[float, float, bool]:
    """The stretch of `whole` that is most like all of `part`, from the sweep alone.

    Returns
    -------
    first, last
        The shares of the length of `whole` that go with the first and the last point of `part`.
    mirrored
        Whether `part` must be flipped, in raw coordinates.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> fish = datasets.fish(0)
    >>> first, last, mirrored = best_window(datasets.fragment(fish, 0.4, jitter=0), fish)
    >>> round((last - first) % 1, 1), mirrored
    (0.4, False)
    """
    curve = read_one(part)
    found = None
    if not curve.closed:
        found = _core.best_window(curve, read_one(whole), (method or Partial())._points)
    if found is None:
        raise ShapeError(f"{curve.id or 'part'}: a window needs an open curve of some extent")
    (first, last), mirrored = found
    return first % 1, last % 1, mirrored


def closest_points(points: ArrayLike, shape: Source) -> NDArray[np.float64]:
    """(n, 2): the point of an outline that is closest to each of some x, y rows.

    Examples
    --------
    >>> closest_points([(1, -3)], [(0, 0), (4, 0), (0, 3)]).round(6) + 0
    array([[1., 0.]])
    """
    rows = np.asarray(points, np.float64)
    if rows.ndim != 2 or rows.shape[1] != 2 or not np.isfinite(rows).all():
        raise ShapeError("points must be rows of finite x, y")
    return _core.closest_points(rows, read_one(shape))


def overlay_evidence(part: Source, whole: Source, method: Partial | None = None) -> float:
    """From 0 to 1: how much of `part` lies on `whole`, and how closely, with neither one moved."""
    return _core.overlay_evidence(read_one(part), read_one(whole), (method or Partial())._points)
