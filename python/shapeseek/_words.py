"""Results and users' text, put into words for a terminal, a picture or a page."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Match

# The e-values under which a match is called strong, and significant, and worth a look.
STRONG, SIGNIFICANT, WEAK = 0.001, 0.05, 1.0

# Besides control characters, those that end a line or reverse the text after them.
_UNSAFE = frozenset("\u2028\u2029\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: object) -> str:
    r"""Text on one line, with whatever would steer a terminal written as an escape.

    >>> print(printable("a\x1b[2Jb\n"))
    a\x1b[2Jb\n
    """
    plain = str(text)
    if plain.isprintable():
        return plain
    return "".join(
        ascii(c)[1:-1] if c in _UNSAFE or unicodedata.category(c) in ("Cc", "Cs") else c
        for c in plain
    )


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 file", "1,400 files"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def evidence(match: Match) -> str:
    """In a word, how far a match stands out from chance."""
    grades = ((STRONG, "strong"), (SIGNIFICANT, "significant"), (WEAK, "weak"))
    # Among a single shape the e-value is the p-value, which cannot reach 1.
    if match.e_value == match.p_value:
        grades = (*grades[:2], (2 * SIGNIFICANT, "weak"))
    return next((word for limit, word in grades if match.e_value < limit), "chance")
