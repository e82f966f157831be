"""What the command line says on stderr: one line at a time, in its own spelling of the options."""

import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from .._errors import ShapeWarning
from .._words import printable

# Items named in a note that applies to many.
NAMED = 3

_SWITCHES = "closed|lonlat|mirror|rotation|scale|exhaustive|overwrite"
_VALUED = "objects|errors|axes|backdrop|image_size|columns|id_column|decimal|method|rerank"
_KEYWORD = re.compile(
    rf"(?<=[ (])(?:(?P<switch>{_SWITCHES})=(?P<on>True|False)"
    rf'|(?P<name>{_VALUED})=(?:"(?P<text>[^"]*)"|\((?P<pair>[^()]*)\))?)'
)

_notes: ContextVar[dict[str, None]] = ContextVar("notes")


def say(message: str) -> None:
    print(f"shapeseek: {printable(message)}", file=sys.stderr)


def note(message: str) -> None:
    """Say something once the command has succeeded, so that a failure is one line."""
    _notes.get()[with_flags(message)] = None


@contextmanager
def held_notes() -> Iterator[None]:
    """Collect notes and warnings, and say each once unless an error ends the block."""
    notes: dict[str, None] = {}
    token = _notes.set(notes)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", ShapeWarning)
            warnings.showwarning = lambda text, *_, **__: note(f"warning: {text}")
            yield
    finally:
        _notes.reset(token)
    for message in notes:
        say(message)


def some(items: Sequence[object]) -> str:
    """The first few items, and how many more there are."""
    rest = len(items) - NAMED
    return "; ".join(map(str, items[:NAMED])) + (f" and {rest:,} more" if rest > 0 else "")


def with_flags(message: str) -> str:
    """Respell the library's advice for the shell.

    >>> with_flags('use method="partial", or read it with closed=True')
    'use --method partial, or read it with --closed'
    """
    return _KEYWORD.sub(_flag, message)


def _flag(found: re.Match[str]) -> str:
    if switch := found["switch"]:
        if found["on"] == "True":
            return f"--{switch}"
        return "--open" if switch == "closed" else f"--no-{switch}"
    value = found["text"] or re.sub('[,"]', "", found["pair"] or "")
    return f"--{found['name'].replace('_', '-')} {value}".rstrip()


def at_terminal() -> bool:
    """Whether someone is watching stderr, so that a progress bar is of use."""
    return sys.stderr.isatty()
