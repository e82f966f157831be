"""Sources that are already in memory: point arrays, masks, images and geometries."""

import re
import sys
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

import numpy as np

from .._errors import ShapeError
from ._record import Options, Part, Record

# An array with more columns than this is a picture, not points with a column too many.
WIDEST_POINTS = 3
MOST_CHANNELS = 4

_WKT = re.compile(
    r"\s*(SRID=\d+;)?(MULTI|GEOMETRY|POLYGON|LINE)[A-Z ]*\([-+\d\s(A-Z].*\)\s*", re.I | re.S
)


def is_wkt(source: object) -> bool:
    """Whether `source` is a geometry written as text, rather than a path."""
    return isinstance(source, str) and _WKT.fullmatch(source) is not None


def is_collection(source: object) -> bool:
    """Whether `source` holds several sources, as a list of paths or a stack of outlines does."""
    if isinstance(source, np.ndarray):
        if source.dtype.kind in "OUT" and source.ndim == 1:
            return True
        if source.ndim == 3:
            rows, columns = source.shape[1:]
            outlines = columns == 2 and rows > 1 and source.dtype != bool
            return bool(outlines or columns > MOST_CHANNELS)
        return source.ndim == 4
    if isinstance(source, list | tuple):
        return not source or not _is_row(source[0])
    if hasattr(source, "__geo_interface__") or hasattr(source, "columns"):
        return False
    if hasattr(source, "__array__"):
        return is_collection(np.asarray(source))
    return isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)


def is_points(array: np.ndarray[Any, Any]) -> bool:
    """Whether an array is meant as points, even faulty ones, rather than as a picture."""
    if array.dtype == bool:
        return False
    if array.ndim == 3:
        return bool(array.shape[1] == 1)
    return array.ndim != 2 or array.shape[1] <= WIDEST_POINTS or len(array) <= 2


def records(source: object, options: Options) -> Iterable[Record]:
    """The records of one object."""
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(source, pillow.Image):
        from .formats import image

        return [image.record(source, options)]
    if not isinstance(source, list | tuple) and not hasattr(source, "__array__"):
        raise ShapeError(f"a {type(source).__name__} is not a path, points, a mask or a geometry")
    try:
        array = np.asarray(source)
    except ValueError:
        raise ShapeError("points must be rows of x, y, but the rows differ in length") from None
    if is_points(array):
        return [points_record(array, options)]
    from ._raster import picture_parts

    return [Record(lambda: picture_parts(array, options), y_down=True)]


def points_record(points: np.ndarray[Any, Any], options: Options) -> Record:
    """The record of bare points, which are rows and columns if the options say so."""
    if options.axes == "yx" and points.ndim > 1:
        return Record(lambda: [Part(points[..., ::-1], None)], y_down=True)
    return Record(lambda: [Part(points, None)])


def _is_row(item: object) -> bool:
    """Whether the first item of a list is a point or a row of pixels."""
    if isinstance(item, np.ndarray):
        return item.size > 0 and (item.ndim < 2 or item.shape == (1, 2))
    if isinstance(item, list | tuple) and item:
        return isinstance(item[0], Number | np.bool_) or (len(item) == 1 and _is_row(item[0]))
    return isinstance(item, Number)
