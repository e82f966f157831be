"""Where a table's points start, and in which columns."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from .._record import BadLine, NoOutlines, Options
from .._spreadsheet import unguard
from .._text import quoted
from ._columns import Axes, find_axes
from ._numbers import is_number
from ._sheet import Row, Sheet, is_comment

NO_AXES = 'it has no columns x and y; if others are, name them with columns=("NAME", "NAME")'

# Rows of text that may stand above or below the points of a table with no header.
TITLE_ROWS = 4


class Header(NamedTuple):
    """A table's layout. Its points start below `line`."""

    line: int
    names: list[str]
    axes: Axes


def find_header(sheet: Sheet, options: Options) -> Header:
    """The layout of a table, from its first rows."""
    found, head = None, []
    for row in (rows := sheet.head()):
        head.append(row)
        if found and has_point(row.cells, found.axes):
            below = [row for row in head if row.line > found.line]
            return _with_row_numbers(found, [*below, *islice(rows, 2)])
        names = names_in(row)
        is_data = not found and all(map(is_number, names))
        if is_data and not (len(head) == 1 and _is_pandas_header(sheet)):
            continue
        if axes := find_axes(names, options.columns):
            found = Header(row.line, names, axes)  # a title may hold x and y too: the last counts
    if found is None:
        if options.columns is not None:
            raise NoOutlines(f"it has no columns {options.columns[0]!r} and {options.columns[1]!r}")
        return _without_header([row for row in head if not is_comment(row.cells[0])], options)
    body = [row for row in head if row.line > found.line]
    if any(is_number(cell) for row in body for cell in row.cells):
        return found  # its first row is reported as damaged
    if found.line > head[0].line or (body and len(found.names) > 3):
        raise NoOutlines("it is not a table of numbers")  # prose can have the words x and y
    raise BadLine(found.line, "there are no points under the header")


def names_in(row: Row) -> list[str]:
    """The names of the columns, if this row is the header."""
    names = list(map(unguard, row.cells))
    if names[0].startswith("#"):  # as numpy.savetxt writes it
        names[0] = names[0].lstrip("# ")
    return names


def has_point(cells: list[str], axes: Axes) -> bool:
    """Whether a row has numbers for x and y."""
    return len(cells) > max(axes[:2]) and is_number(cells[axes.x]) and is_number(cells[axes.y])


def _is_pandas_header(sheet: Sheet) -> bool:
    """Whether a first row of 0,1 names two unnamed columns: no other row has whole numbers."""
    return all("." in cell for row in islice(sheet.head(), 1, None) for cell in row.cells)


def _with_row_numbers(header: Header, body: list[Row]) -> Header:
    """R's write.table gives its column of row numbers no name."""
    line, names, axes = header
    firsts = [row.cells[0] for row in body[:3] if len(row.cells) == len(names) + 1]
    if firsts != ["1", "2", "3"]:
        return header
    return Header(line, ["", *names], Axes(axes.x + 1, axes.y + 1, axes.frame))


def _without_header(rows: list[Row], options: Options) -> Header:
    """The layout of x and y alone, or after an id or a row number."""
    data = [row for row in rows if len(row.cells) > 1 and all(map(is_number, row.cells[-2:]))]
    if not data or 2 * len(data) < len(rows) - TITLE_ROWS:
        raise NoOutlines(NO_AXES)
    [(width, _)] = Counter(len(row.cells) for row in data).most_common(1)
    data = [row for row in data if len(row.cells) == width]
    above = rows[: rows.index(data[0])]
    for line, cells in above:
        is_count = len(cells) == 1 and cells[0].isdigit()
        if not is_count and (is_number(cells[0]) or (len(cells) == width and is_number(cells[-1]))):
            raise BadLine(line, f"{quoted(' '.join(cells))} is not an x and a y")
    if above and len(above[-1].cells) == width:
        raise NoOutlines(NO_AXES)  # a header, of other things

    names = ["x", "y"] if width == 2 else [_first_column(data), "x", "y"]
    x, y = width - 2, width - 1
    axes = Axes(y, x, "image") if options.axes == "yx" else Axes(x, y)
    return Header(above[-1].line if above else 0, names, axes)


def _first_column(data: list[Row]) -> str:
    """The name that the column before x and y would have."""
    line, cells = data[0]
    first = [row.cells[0] for row in data]
    if len(cells) == 3:
        if first in ([str(i + base) for i in range(len(first))] for base in (0, 1)):
            return ""
        if 3 * len(set(first)) <= len(first) and sorted(first, key=first.index) == first:
            return "id"
    if not all(map(is_number, cells)):
        raise NoOutlines(NO_AXES)
    raise BadLine(
        line,
        f"it has {len(cells)} columns and no header to say which are x and y; "
        "or is a comma both its delimiter and its decimal mark?",
    )
