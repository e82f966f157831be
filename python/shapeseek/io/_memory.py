"""Sources that are already in memory: point arrays, masks, images and geometries."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Number
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from .._errors import ShapeError
from .._shape import Shape
from . import formats
from ._globe import project
from ._raster import picture_parts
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
        if source.ndim > 2 and len(source) and not source.size:
            return False  # a damaged header can give billions of empty layers
        if source.ndim == 3:
            rows, columns = source.shape[1:]
            outlines = columns == 2 and rows > 1 and source.itemsize > 1  # else grey and alpha
            return bool(outlines or columns > MOST_CHANNELS)
        return source.ndim == 4
    if isinstance(source, list | tuple):
        return not source or not (_is_row(source[0]) or _is_document(source))
    if hasattr(source, "__geo_interface__") or hasattr(source, "columns"):
        return False
    if hasattr(source, "__array__"):
        return is_collection(np.asarray(source))
    return isinstance(source, Iterable) and not isinstance(
        source, str | bytes | Mapping | io.IOBase
    )


def is_stream(source: object) -> TypeGuard[Iterator[Any]]:
    """Whether `source` gives its items only once. An open file does, but they are lines."""
    return isinstance(source, Iterator) and not isinstance(source, io.IOBase)


def is_bare_points(source: object) -> bool:
    """Whether `source` is an array that `Shape` takes as it is."""
    return (
        isinstance(source, np.ndarray)
        and source.shape[1:] in ((2,), (1, 2))
        and source.dtype != bool
    )


def _is_points(array: np.ndarray[Any, Any]) -> bool:
    """Whether an array is meant as points, even faulty ones, rather than as a picture."""
    if array.dtype == bool:
        return False
    if array.ndim == 3:
        return bool(array.shape[1] == 1)
    return array.ndim != 2 or array.shape[1] <= WIDEST_POINTS or len(array) <= 2


def records(source: Any, options: Options) -> Iterable[Record]:
    """The records of one object."""
    if isinstance(source, np.ndarray):
        return [array_record(source, options)]
    if isinstance(source, io.IOBase):
        raise ShapeError("it is an open file; give its path")
    if isinstance(source, str):
        return formats.parse(source, ("wkt",), Path(), options)
    if isinstance(source, Mapping) or _is_document(source):
        return formats.parse(source, formats.JSON_FORMATS, Path(), options)
    if hasattr(source, "__geo_interface__"):
        from .formats import geojson

        return geojson.object_records(source, options)
    if hasattr(source, "columns"):
        from .formats import table

        return table.frame_records(source, options)
    if hasattr(source, "getexif"):
        from .formats import image

        return [image.record(source, options)]
    if not isinstance(source, list | tuple) and not hasattr(source, "__array__"):
        raise ShapeError("it is not a path, points, a mask or a geometry")
    try:
        return [array_record(np.asarray(source), options)]
    except ValueError:
        raise ShapeError("points must be rows of x, y, but the rows differ in length") from None


def array_record(array: np.ndarray[Any, Any], options: Options) -> Record:
    """The record of an array of points or pixels."""
    if not _is_points(array):
        return Record(lambda: picture_parts(array, options), y_down=True)
    if options.axes == "yx" and array.ndim > 1:
        return Record(lambda: [Part(array[..., ::-1], None)], y_down=True)
    if options.lonlat:
        return Record(lambda: [Part(project(Shape(array, closed=None).points), None)], y_down=False)
    return Record(lambda: [Part(array, None)])


def _is_document(source: object) -> bool:
    """Whether this is a list of features or annotations, as parsed from one JSON file."""
    return (
        isinstance(source, list)
        and bool(source)
        and all(
            isinstance(item, Mapping) and ("geometry" in item or "segmentation" in item)
            for item in source
        )
    )


def _is_row(item: object) -> bool:
    """Whether the first item of a list is a point or a row of pixels."""
    if isinstance(item, np.ndarray):
        return item.size > 0 and (item.ndim < 2 or item.shape == (1, 2))
    if isinstance(item, list | tuple) and item:
        return isinstance(item[0], Number | np.bool_) or (len(item) == 1 and _is_row(item[0]))
    return isinstance(item, Number)
