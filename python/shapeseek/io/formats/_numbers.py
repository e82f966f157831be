"""Numbers as spreadsheets write them, in any locale."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import ShapeError
from .._text import quoted

_ANY_LOCALE = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\u2019\s]*([eE][-+]?\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# Spaces of any width and apostrophes only ever separate thousands.
_SPACERS = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'\u2019](?=\d{3}(?!\d))")


class Ambiguous(ShapeError):
    """A number that can be read two ways."""

    def __init__(self, index: int, cell: str) -> None:
        self.index = index
        super().__init__(
            f"in {quoted(cell)} the mark could be decimal or separate thousands; "
            'pass decimal="." or decimal=","'
        )


def is_number(cell: str) -> bool:
    """Whether a cell is a number in any locale."""
    return _ANY_LOCALE.fullmatch(cell.strip()) is not None


def to_numbers(cells: NDArray[Any], decimal: str | None, delimiter: str) -> NDArray[np.float64]:
    """Cells as numbers, with NaN for those that are not."""
    if decimal != "," and np.strings.find(cells, "_").max(initial=-1) < 0:  # Python reads 1_0 as 10
        try:
            numbers = cells.astype(np.float64)
        except ValueError:
            pass
        else:
            # Spreadsheets that group thousands with a point put these between their cells.
            if decimal is None and delimiter in ";\t" and (numbers % 1).any():
                _decimal_mark(cells.ravel().tolist())
            return numbers
    texts = [_SPACERS.sub("", cell).replace("\u2212", "-") for cell in cells.ravel().tolist()]
    decimal = decimal or _decimal_mark(texts)
    group = "," if decimal == "." else "."
    whole = rf"\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+"
    form = re.compile(rf"[-+]?(?=[.,]?\d)({whole})([{decimal}]\d*)?([eE][-+]?\d+)?")
    plain = str.maketrans({group: None, decimal: "."})
    values = [float(text.translate(plain)) if form.fullmatch(text) else np.nan for text in texts]
    return np.reshape(values, cells.shape)


def _decimal_mark(texts: list[str]) -> str:
    """The mark that the numbers show to be decimal."""
    doubtful, bare = [], []
    for index, text in enumerate(texts):
        last = max(text.rfind("."), text.rfind(","))
        if _EITHER.fullmatch(text):
            doubtful.append(index)
        elif last < 0:
            bare.append(text.lstrip("+-"))
        elif is_number(text):
            return text[last] if text.count(text[last]) == 1 else ".,"[text[last] == "."]
    if not doubtful:
        return "."
    # Three digits after the mark on every number are decimals, as they are beside a bare 1000.
    lengths = [len(text) for text in bare if text.isdigit() and text != "0"]
    if lengths and max(lengths) <= 3:
        raise Ambiguous(doubtful[0], texts[doubtful[0]])
    return texts[doubtful[0]][-4]
