"""Tables of x and y: CSV, TSV, plain text and data frames, with one outline or many."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import Cells
from ..._errors import ShapeError
from .._memory import is_wkt
from .._record import BadLine, Options, Record
from .._rings import comes_back
from .._spreadsheet import unguard
from . import _long_form, wkt
from ._columns import OWN_COLUMNS, Axes, find_axes, role
from ._header import NO_AXES, find_header, has_point, names_in
from ._long_form import Column, Table
from ._numbers import Ambiguous, to_numbers
from ._sheet import Row, Sheet, is_comment

# With fewer points, the ends of any stretch of an outline may lie a step or two apart by chance.
DENSE_OUTLINE = 20


def records(content: str, path: Path, options: Options) -> Iterator[Record]:
    """One record for each id, or one for the whole table."""
    sheet = Sheet(content)
    if not any(sheet.head()):
        raise ShapeError("it is empty")
    for above, row in pairwise(sheet.head() if "(" in content else []):
        if tuple(above.cells[: len(OWN_COLUMNS)]) == OWN_COLUMNS:
            break
        if any(map(is_wkt, row.cells)):
            return _geometries(sheet, above, options)
    line, names, axes = find_header(sheet, options)
    cells = sheet.body(line, len(names), partial(_is_remark, axes=axes))
    xy, lines = (axes.x, axes.y), cells.lines()
    try:
        points = to_numbers(cells, xy, options.decimal, sheet.delimiter)
    except Ambiguous as error:
        raise BadLine(lines[error.row], str(error)) from None
    others = [Column(name, *cells.coded(i)) for i, name in enumerate(names) if i not in xy]
    others = others or _outlines_between_gaps(points, lines)
    table = Table(points, lambda i: cells.texts(xy, i, i + 1), others, lines, "line", axes.frame)
    return _long_form.records(table, options)


def frame_records(frame: Any, options: Options) -> Iterator[Record]:
    """The records of a data frame."""
    if any(getattr(getattr(frame, "index", None), "names", ())):
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    axes = find_axes(names, options.columns)
    if axes is None:
        raise ShapeError(NO_AXES)
    columns = [np.asarray(frame[name]) for name in frame.columns]
    xy = np.column_stack([columns[axes.x], columns[axes.y]])
    if xy.dtype.kind in "uif":
        points = xy.astype(np.float64, copy=False)
    else:
        points = to_numbers(Cells.of_rows(xy.astype(str).tolist()), (0, 1), options.decimal, ",")
    others = [_coded(names[i], columns[i]) for i in range(len(names)) if i not in axes[:2]]
    places = np.arange(len(xy))
    table = Table(points, lambda i: list(map(str, xy[i])), others, places, "row", axes.frame)
    return _long_form.records(table, options)


def _outlines_between_gaps(points: NDArray[np.float64], lines: NDArray[np.int64]) -> list[Column]:
    """A column that numbers the parts, if blank rows divide whole outlines, as gnuplot's do."""
    if not len(lines) or lines[-1] - lines[0] < len(lines):
        return []
    gaps = np.diff(lines, prepend=lines[:1]) > 1
    bounds = pairwise([0, *np.flatnonzero(gaps).tolist(), len(points)])
    whole = all(
        comes_back(block) and (len(block) >= DENSE_OUTLINE or (block[0] == block[-1]).all())
        for block in (points[start:end] for start, end in bounds)
    )
    return [_coded("part", gaps.cumsum())] if whole else []


def _geometries(sheet: Sheet, header: Row, options: Options) -> Iterator[Record]:
    """A table with a geometry on each row, as QGIS and PostGIS export."""
    names = names_in(header)
    cells = sheet.body(header.line, len(names), lambda row: False)
    place = next(i for i, cell in enumerate(cells.row(0)[1]) if is_wkt(cell))
    key = next((name for name in names if role(name) == "thing"), "")
    for line, row in map(cells.row, range(len(cells))):
        row += [""] * (len(names) - len(row))
        meta = {name: unguard(cell) for name, cell in zip(names, row, strict=True) if name and cell}
        meta.pop(names[place], None)
        record = wkt.record(row[place], options, f"line {line}")
        yield record._replace(id=meta.pop(key, None), meta=meta)


def _is_remark(cells: list[str], axes: Axes) -> bool:
    """An id may start with # too, and a cell too narrow for its number is saved as ####."""
    is_hashes = len(cells[0]) > 1 and not cells[0].strip("#") and any(cells[1:])
    return is_comment(cells[0]) and not is_hashes and not has_point(cells, axes)


def _coded(name: str, array: NDArray[Any]) -> Column:
    """A column of a data frame, in which a missing value is empty text."""
    cells = array.tolist()
    if not all(issubclass(kind, Hashable) for kind in set(map(type, cells))):
        cells = list(map(str, cells))
    places: dict[Any, int] = {"": 0}
    values = [""]
    for value in dict.fromkeys(cells):
        is_missing = not isinstance(value, str) and str(value) in ("nan", "None", "<NA>", "NaT")
        if places.setdefault(value, 0 if is_missing else len(values)):
            values.append(value)
    return Column(name, np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)), values)
