"""Delimited text as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..._core import Cells
from .._record import BadLine

# In order of preference: where both would do, a comma is a decimal mark.
_DELIMITERS = "\t;,| "
# Rows in which the delimiter and the header are looked for, not counting comments.
_HEAD_ROWS = 48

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
    """Delimited text."""

    def __init__(self, text: str) -> None:
        top = _HEAD.match(text)
        assert top is not None  # every part of the pattern may be empty
        self.delimiter = _delimiter(top[1])
        self._head_lines = top[0].rstrip().count("\n") + 1
        self._cells = Cells(text, self.delimiter)

    def head(self) -> Iterator[Row]:
        """Its first rows that are not blank."""
        for i in range(len(self._cells)):
            line, cells = self._cells.row(i)
            if line > self._head_lines and i > 1:
                return
            if self.delimiter == " " and cells[0] == "#" and cells[1:]:
                cells[:2] = [f"# {cells[1]}"]  # the mark of a comment is not a column
            yield Row(line, cells)

    def body(self, after: int, width: int, is_remark: Callable[[list[str]], bool]) -> Cells:
        """The rows below line `after`, less remarks that start with #. It uses up the sheet."""
        cells = self._cells
        if cells.unclosed:
            raise BadLine(cells.unclosed, "a quote is opened and never closed")
        cells.remove_until(after)
        remarks = []
        for i in cells.odd_rows(width):
            line, row = cells.row(i)
            if len(row) > width and not is_comment(row[0]):
                raise BadLine(
                    line,
                    f"it has {len(row)} cells where the table has {width} columns; "
                    "is the delimiter also inside a value, as a decimal comma would be?",
                )
            if len(row) > width or is_remark(row):
                remarks.append(i)
        if remarks:
            cells.remove(remarks)
        return cells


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
