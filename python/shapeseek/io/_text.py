"""Text files, and the numbers in them."""

import io
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import ShapeError
from ._record import BadLine

# What editors and spreadsheets save. A longer list would guess wrongly on short files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, with "\\n" at the end of each line."""
    from charset_normalizer import from_bytes

    # The least sample: how much text looks like prose says nothing about a table.
    text = from_bytes(
        path.read_bytes(),
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if text is None:
        raise ShapeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(str(text), final=True)


def numbers(text: str, line: int | None = None, *, pairs: bool = False) -> NDArray[np.float64]:
    """The finite numbers that start at `line`, in a format where a comma is a decimal mark."""
    try:
        return _core.numbers(text, 2 if pairs else None)
    except ValueError as error:
        below, word = error.args
    row = text.split("\n")[below]
    cause = f"{quoted(word)} is not a number" if word else f"{quoted(row)} is not an x and a y"
    raise ShapeError(cause) if line is None else BadLine(line + below, cause)


def quoted(text: str) -> str:
    """The start of some text from a file, fit for a one-line message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
