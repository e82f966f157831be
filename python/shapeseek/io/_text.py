"""Text files, and the numbers in them."""

import math
from pathlib import Path

from .._errors import ShapeError
from ._record import BadLine

# What editors and spreadsheets save. A longer list would guess wrongly on short files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, with "\\n" at the end of each line."""
    from charset_normalizer import from_bytes

    # Any that decodes will do, in our order: the ranking is for prose, and misjudges a table.
    fits = from_bytes(
        path.read_bytes(), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    found = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    if found is None:
        raise ShapeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(found).replace("\r\n", "\n").replace("\r", "\n")


def number(text: str, line: int | None = None) -> float:
    """A finite number, in a format where a comma can only be a decimal mark."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        cause = f"{quoted(text)} is not a number"
        raise ShapeError(cause) if line is None else BadLine(line, cause)
    return value


def quoted(text: str) -> str:
    """The start of some text from a file, fit for a one-line message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
