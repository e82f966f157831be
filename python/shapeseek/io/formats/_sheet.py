"""Delimited text as an array of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._record import BadLine

TEXT = np.dtypes.StringDType()

# In order of preference: where both would do, a comma is a decimal mark.
_DELIMITERS = "\t;,| "
# Rows in which the delimiter and the header are looked for, not counting comments.
_HEAD_ROWS = 48
# Rows held as Python lists at one time. More only feeds the garbage collector.
_CHUNK_ROWS = 512

_HEAD = re.compile(rf"(?:\s|#.*)*+((?:.+\s*){{0,{_HEAD_ROWS}}})")
_VALUES = re.compile(r'"[^"]*"|[-+.\d]+')
_WORDS = re.compile(r"[^\W\d](?:[^\d\n]*[^\W\d])?")


def is_comment(cell: str) -> bool:
    """Whether a row's first cell starts a comment, and is not a spreadsheet's #N/A or #DIV/0!."""
    return cell.startswith("#") and not re.fullmatch(r"#[^a-z\s#][^a-z\s]*", cell)


class Row(NamedTuple):
    """The cells of a row, less the empty ones at its end, and the line that it ends on."""

    line: int
    cells: list[str]


class Sheet:
    """Delimited text. `head` is its first rows that are not blank."""

    def __init__(self, text: str) -> None:
        self._text = text
        top = _HEAD.match(text)
        assert top is not None  # every part of the pattern may be empty
        self.delimiter = _delimiter(top[1])
        self.head = []
        for line, cells in chain.from_iterable(
            zip(lines.tolist(), rows, strict=True) for lines, rows in self._chunks(top[0], 0)
        ):
            cells = [cell.strip() for cell in cells]
            if self.delimiter == " " and cells[1:] and cells[0] == "#":
                cells[:2] = [f"# {cells[1]}"]  # the mark of a comment is not a column
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                self.head.append(Row(line, cells))

    def pairs(self, after: int) -> NDArray[np.float64] | None:
        """The rows below line `after` if each is plainly "x,y": several times as fast as `grid`."""
        if self.delimiter != ",":
            return None
        try:
            numbers = np.loadtxt(
                io.StringIO(self._text), delimiter=",", comments=None, skiprows=after, ndmin=2
            )
        except ValueError:
            return None
        return numbers if numbers.shape[1] == 2 and np.isfinite(numbers).all() else None

    def grid(self, after: int, width: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """The rows below line `after` that are not blank, `width` wide, and each one's line."""
        blocks: list[NDArray[Any]] = [np.empty((0, width), TEXT)]
        places = [np.empty(0, np.int64)]
        for lines, rows in self._chunks(self._text, after):
            if set(map(len, rows)) != {width}:
                rows = [_fit(row, width, line) for row, line in zip(rows, lines, strict=True)]
            cells = np.array(list(map(str.strip, chain.from_iterable(rows))), TEXT)
            blocks.append(cells.reshape(-1, width))
            places.append(lines)
        cells, lines = np.concatenate(blocks), np.concatenate(places)
        filled = (cells != "").any(axis=1)
        return (cells, lines) if filled.all() else (cells[filled], lines[filled])

    def _chunks(self, text: str, after: int) -> Iterator[tuple[NDArray[np.int64], list[list[str]]]]:
        reader = csv.reader(
            islice(io.StringIO(text), after, None), delimiter=self.delimiter, skipinitialspace=True
        )
        done = 0
        try:
            while rows := list(islice(reader, _CHUNK_ROWS)):
                lines = after + done + np.arange(1, len(rows) + 1)
                if reader.line_num > done + len(rows):  # a cell holds a line break
                    lines += np.cumsum(["".join(row).count("\n") for row in rows])
                done = reader.line_num
                yield lines, rows
        except csv.Error as error:
            raise BadLine(after + reader.line_num, f"it is not a table ({error})") from None


def _fit(row: list[str], width: int, line: int) -> list[str]:
    """The row at the table's width. Some programs leave off empty cells, and some add them."""
    if not "".join(row[width:]).strip():
        return (row + [""] * width)[:width]
    if is_comment(row[0]):
        return [""] * width
    raise BadLine(
        line,
        f"it has {len(row)} cells where the table has {width} columns; "
        "is the delimiter also inside a value, as a decimal comma would be?",
    )


def _delimiter(head: str) -> str:
    # The sample is the commonest form of line, so that a title or a name cannot mislead.
    forms = Counter(_WORDS.sub("a", _VALUES.sub("0", head)).split("\n"))
    form = max(forms, key=lambda form: (form.count("0") > 1, "0" in form, forms[form]))
    return _sniff(form if "0" in form else head.partition("\n")[0])


@lru_cache(maxsize=256)
def _sniff(line: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    # The space at the end is the delimiter of a table with one column.
    return sniffer.sniff(re.sub("[\"']", "", line[:1000]) + " ", _DELIMITERS).delimiter
