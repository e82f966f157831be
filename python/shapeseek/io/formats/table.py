"""Tables of x and y: CSV, TSV, plain text and data frames, with one outline or many."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import ShapeError
from .._memory import is_wkt
from .._record import BadLine, Options, Record
from .._rings import comes_back
from .._spreadsheet import unguard
from . import _long_form, wkt
from ._columns import OWN_COLUMNS, Axes, find_axes, role
from ._header import NO_AXES, find_header, has_point, names_in
from ._numbers import Ambiguous, to_numbers
from ._sheet import TEXT, Row, Sheet, is_comment

# With fewer points, the ends of any stretch of an outline may lie a step or two apart by chance.
DENSE_OUTLINE = 20


def records(content: str, path: Path, options: Options) -> Iterator[Record]:
    """One record for each id, or one for the whole table."""
    sheet = Sheet(content)
    if not sheet.head:
        raise ShapeError("it is empty")
    for above, row in pairwise(sheet.head if "(" in content else []):
        if tuple(above.cells[: len(OWN_COLUMNS)]) == OWN_COLUMNS:
            break
        if any(map(is_wkt, row.cells)):
            return _geometries(sheet, above, options)
    line, names, axes = find_header(sheet.head, options)
    has_gaps = "\n\n" in content.strip()
    plain = len(names) == 2 and options.decimal != "," and not has_gaps
    if plain and (pairs := sheet.pairs(line)) is not None:
        points = pairs[:, [axes.x, axes.y]]
        table = _long_form.Table(points, points, [], np.arange(len(points)), "row", axes.frame)
        return _long_form.records(table, options)
    cells, lines = sheet.grid(line, len(names))
    if "#" in content:
        marked = np.flatnonzero(np.strings.startswith(cells[:, 0], "#"))
        comments = [i for i in marked if _is_comment(cells[i].tolist(), axes)]
        cells, lines = np.delete(cells, comments, axis=0), np.delete(lines, comments)
    xy = np.column_stack([cells[:, axes.x], cells[:, axes.y]])
    try:
        points = to_numbers(xy, options.decimal, sheet.delimiter)
    except Ambiguous as error:
        raise BadLine(lines[error.index // 2], str(error)) from None
    others = [(name, cells[:, i]) for i, name in enumerate(names) if i not in axes[:2]]
    if not others and (blocks := _outlines_between_gaps(points, lines)) is not None:
        others = [("part", blocks)]
    table = _long_form.Table(points, xy, others, lines, "line", axes.frame)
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
        points = xy.astype(np.float64)
    else:
        points = to_numbers(xy.astype(TEXT), options.decimal, ",")
    others = [(names[i], _comparable(columns[i])) for i in range(len(names)) if i not in axes[:2]]
    table = _long_form.Table(points, xy, others, np.arange(len(xy)), "row", axes.frame)
    return _long_form.records(table, options)


def _outlines_between_gaps(
    points: NDArray[np.float64], lines: NDArray[np.int64]
) -> NDArray[Any] | None:
    """A number for each row, if blank rows divide whole outlines, as in gnuplot's files."""
    gaps = np.diff(lines, prepend=lines[:1]) > 1
    blocks = np.split(points, np.flatnonzero(gaps))
    whole = (
        comes_back(block) and (len(block) >= DENSE_OUTLINE or (block[0] == block[-1]).all())
        for block in blocks
    )
    return gaps.cumsum() if len(blocks) > 1 and all(whole) else None


def _geometries(sheet: Sheet, header: Row, options: Options) -> Iterator[Record]:
    """A table with a geometry on each row, as QGIS and PostGIS export."""
    names = names_in(header)
    cells, lines = sheet.grid(header.line, len(names))
    place = next(i for i, cell in enumerate(cells[0]) if is_wkt(cell))
    key = next((name for name in names if role(name) == "thing"), "")
    for line, row in zip(lines, cells.tolist(), strict=True):
        meta = {name: unguard(cell) for name, cell in zip(names, row, strict=True) if name and cell}
        meta.pop(names[place], None)
        record = wkt.record(row[place], options, f"line {line}")
        yield replace(record, id=meta.pop(key, None), meta=meta)


def _is_comment(cells: list[str], axes: Axes) -> bool:
    """An id may start with # too, and a cell too narrow for its number is saved as ####."""
    is_hashes = len(cells[0]) > 1 and not cells[0].strip("#") and any(cells[1:])
    return is_comment(cells[0]) and not is_hashes and not has_point(cells, axes)


def _comparable(column: NDArray[Any]) -> NDArray[Any]:
    """A column in which equal values compare equal, and a missing one is empty text."""
    if column.dtype.kind in "bui":
        return column
    values = column.astype(object)
    values[
        [not isinstance(v, str) and str(v) in ("nan", "None", "<NA>", "NaT") for v in values]
    ] = ""
    return values
