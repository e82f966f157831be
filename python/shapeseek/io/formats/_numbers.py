"""Numbers as spreadsheets write them, in any locale."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, filterfalse

import numpy as np
from numpy.typing import NDArray

from ..._core import Cells
from ..._errors import ShapeError
from .._text import quoted

_ANY_LOCALE = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# Spaces of any width and apostrophes only ever separate thousands.
_SPACERS = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'\u2019](?=\d{3}(?!\d))")
# Rows that are turned into Python's strings at a time.
_BLOCK = 256


class Ambiguous(ShapeError):
    """A number that can be read two ways."""

    def __init__(self, row: int, cell: str) -> None:
        self.row = row
        super().__init__(
            f"in {quoted(cell)} the mark could be decimal or separate thousands; "
            'pass decimal="." or decimal=","'
        )


def is_number(cell: str) -> bool:
    """Whether a cell is a number in any locale."""
    return _ANY_LOCALE.fullmatch(cell.strip()) is not None


def to_numbers(
    cells: Cells, columns: tuple[int, int], decimal: str | None, delimiter: str
) -> NDArray[np.float64]:
    """Two columns as numbers. Where a cell is not one, they are not finite."""
    texts = partial(_texts, cells, columns)
    numbers = cells.numbers(columns, decimal or ".")
    if not np.isnan(numbers).any():
        # Spreadsheets that group thousands with a point put these between their cells.
        if decimal is None and delimiter in ";\t" and (numbers != numbers.round()).any():
            _decimal_mark(texts)
        return numbers
    if decimal is None:
        decimal = _decimal_mark(texts)
        numbers = cells.numbers(columns, decimal) if decimal == "," else numbers

    group = "," if decimal == "." else "."
    whole = rf"\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+"
    form = re.compile(rf"[-+]?(?=[.,]?\d)({whole})([{decimal}]\d*)?([eE][-+]?\d+)?")
    plain = str.maketrans({group: None, decimal: "."})
    for row, axis in zip(*np.nonzero(np.isnan(numbers)), strict=True):
        if form.fullmatch(text := _tidied(cells.texts(columns, row, row + 1)[axis])):
            numbers[row, axis] = float(text.translate(plain))
    return numbers


def _texts(cells: Cells, columns: tuple[int, int]) -> Iterator[str]:
    starts = range(0, len(cells), _BLOCK)
    return chain.from_iterable(cells.texts(columns, start, start + _BLOCK) for start in starts)


def _tidied(cell: str) -> str:
    return _SPACERS.sub("", cell).replace("\u2212", "-")


def _decimal_mark(texts: Callable[[], Iterator[str]]) -> str:
    """The mark that the numbers show to be decimal."""
    digits = 0  # of the longest number that has no mark
    for text in map(_tidied, filterfalse(_EITHER.fullmatch, texts())):
        last = max(text.rfind("."), text.rfind(","))
        if last < 0:
            bare = text.lstrip("+-")
            digits = max(digits, len(bare) if bare.isdigit() and bare != "0" else 0)
        elif is_number(text) and not _EITHER.fullmatch(text):
            return text[last] if text.count(text[last]) == 1 else ".,"[text[last] == "."]
    for index, text in enumerate(map(_tidied, texts())):
        if _EITHER.fullmatch(text):
            # Three digits after the mark on every number are decimals, as beside a bare 1000.
            if 0 < digits <= 3:
                raise Ambiguous(index // 2, text)
            return text[-4]
    return "."
