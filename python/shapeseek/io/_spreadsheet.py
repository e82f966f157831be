"""Text that a spreadsheet shows as text, and that reads back as it was.

A cell that starts with = + - or @ would be run as a formula, so it gets an apostrophe in front.
White space at either end gets one too, which shields it from being trimmed. Text that already
looks guarded gets one more, so the change can always be undone.
"""

import re

_START = re.compile(r"'*[=+\-@\s]")
_END = re.compile(r"\s'*\Z")


def guard(text: str) -> str:
    """`text` as it should be written to a cell.

    >>> guard("=1+1"), guard("leaf")
    ("'=1+1", 'leaf')
    """
    return ("'" if _START.match(text) else "") + text + ("'" if _END.search(text) else "")


def unguard(cell: str) -> str:
    """The text that `guard` turned into `cell`."""
    if cell.startswith("'") and _START.match(cell):
        cell = cell[1:]
    return cell[:-1] if cell.endswith("'") and _END.search(cell) else cell
