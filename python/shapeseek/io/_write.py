"""`write`: shapes to a file that `read` turns back into the same shapes."""

import csv
import io
import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from .._errors import ShapeError
from .._shape import Shape
from ._atomic import atomic_write
from ._read import Source, read
from ._spreadsheet import guard
from .formats._columns import OWN_COLUMNS, column_for


def write(
    shapes: Source,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    inputs: Iterable[str | os.PathLike[str]] = (),
) -> None:
    """Write shapes to long-form CSV or GeoJSON, whole or not at all.

    Parameters
    ----------
    shapes
        Shapes, or anything that `read` takes.
    path
        Its suffix chooses the format: ``.csv``, ``.geojson`` or ``.json``.
    overwrite
        Whether to replace a file that exists.
    inputs
        Files that must not be replaced even so. Those behind `shapes` are among them already, if
        it is a path or what `read` returned.

    Raises
    ------
    ShapeError
        If the file cannot or must not be written, or if ids repeat.
    """
    writer, encoding = writer_for(path)
    shapes = read(shapes)
    for id, count in Counter(shape.id for shape in shapes).most_common(1):
        if count > 1:
            raise ShapeError(f"{id}: {count} shapes have this id, and could not be told apart")
    protected = [*inputs, *shapes.files]
    with atomic_write(path, inputs=protected, overwrite=overwrite, encoding=encoding) as file:
        writer(shapes, file)


def writer_for(
    path: str | os.PathLike[str],
) -> tuple[Callable[[Sequence[Shape], TextIO], None], str]:
    """The writer and the encoding that go with a file's suffix."""
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":
        return _write_csv, "utf-8-sig"  # Excel takes a file without the mark for a local code page
    if suffix in (".geojson", ".json"):
        return _write_geojson, "utf-8"
    raise ShapeError(f"{path}: the name must end in .csv, .geojson or .json")


def _write_csv(shapes: Sequence[Shape], file: TextIO) -> None:
    keys = list(dict.fromkeys(key for shape in shapes for key in shape.meta))
    file.write(_row([*OWN_COLUMNS, *(column_for(str(key)) for key in keys)]) + "\n")
    for shape in shapes:
        before = _row([shape.id])
        after = _row([shape.closed, shape.y_down, *(shape.meta.get(key) for key in keys)])
        file.writelines(f"{before},{x!r},{y!r},{after}\n" for x, y in shape.points.tolist())


def _row(values: Iterable[Any]) -> str:
    line = io.StringIO()
    # Quoted, so that a spreadsheet which splits at semicolons cannot find a formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_cell, map(_plain, values)))
    return line.getvalue().removesuffix("\r\n")


def _cell(value: Any) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return guard(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _write_geojson(shapes: Sequence[Shape], file: TextIO) -> None:
    # A null "crs" says that these are not degrees (GeoJSON 2008, section 3).
    file.write('{"type": "FeatureCollection", "crs": null, "features": [')
    for i, shape in enumerate(shapes):
        points = shape.points.tolist()
        geometry = {"type": "LineString", "coordinates": points}
        if shape.closed:
            geometry = {"type": "Polygon", "coordinates": [[*points, points[0]]]}
        feature = {
            "type": "Feature",
            "id": _plain(shape.id),
            "closed": shape.closed,
            "y_down": shape.y_down,
            "properties": _plain(shape.meta),
            "geometry": geometry,
        }
        file.write(("," if i else "") + "\n" + json.dumps(feature, ensure_ascii=False))
    file.write("\n]}\n")


def _plain(value: Any) -> Any:
    """`value` in the types that JSON has."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {_plain(str(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, int):
        return value
    return str(value).encode(errors="backslashreplace").decode()  # a file name may not be Unicode
