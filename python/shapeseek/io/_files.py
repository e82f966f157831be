"""Finding the files that a path, a folder or a glob stands for."""

# The methods of Path raise on a name that is too long or out of reach, where os.path says no.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113, PTH207

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from .._errors import ShapeError

_DIGITS = re.compile(r"([0-9]+)")


class File(NamedTuple):
    """A file to read."""

    path: Path
    folder: Path  # what it adds to the sources' common folder
    named: bool  # asked for by name, so it is an error if it holds no outline
    unread: str | None = None  # why it is passed over unopened


def find(source: str | os.PathLike[str]) -> list[File]:
    """The files behind `source`, in natural order."""
    text = os.path.expanduser(source)
    path = Path(text)
    if not text or "\0" in text:
        raise ShapeError(f"{text!r} is not a path")
    if os.path.isdir(path):
        return list(_walk(path, path, frozenset()))
    if os.path.lexists(path):
        return [File(path, path.parent, named=True)]
    matches = sorted(glob.glob(text, recursive=True), key=natural_key)
    if not matches:
        raise ShapeError(f"{text}: there is no such file or folder{_suggestion(path)}")
    found: dict[Path, File] = {}
    for match in map(Path, matches):
        for file in _visit(match, match.parent, frozenset()):
            found.setdefault(file.path, file)  # "**" matches a folder and also what is in it
    return list(found.values())


def namer(files: Sequence[File]) -> Callable[[Path], str]:
    """A function that gives the path of any of `files` below their sources' common folder."""
    absolute = os.path.abspath  # folds ".." and keeps links, which no method of Path does
    folders = [Path(absolute(folder)).parts for folder in {file.folder for file in files}]
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    return lambda path: "/".join(Path(absolute(path)).parts[depth:])


def is_hidden(name: str) -> bool:
    """Whether this is a name that an operating system or an office suite keeps out of sight."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "leaf2" before "leaf10", whatever the letter case."""
    pieces = _DIGITS.split(name.casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], name


def _suggestion(missing: Path) -> str:
    from difflib import get_close_matches

    try:
        names = [path.name for path in islice(missing.parent.iterdir(), 2000)]
    except (OSError, ValueError):
        return ""
    close = get_close_matches(missing.name, names, n=1, cutoff=0.75)
    return f"; did you mean {missing.with_name(close[0])}?" if close else ""


def _visit(path: Path, root: Path, above: frozenset[Path]) -> Iterator[File]:
    if is_hidden(path.name):
        yield File(path, root, False, "it is hidden")
    elif os.path.isfile(path):
        yield File(path, root, False)
    elif os.path.isdir(path):
        yield from _walk(path, root, above)
    elif os.path.exists(path):
        yield File(path, root, False, "it is not a regular file")
    else:
        yield File(path, root, False)  # a broken link, which reading reports as damage


def _walk(folder: Path, root: Path, above: frozenset[Path]) -> Iterator[File]:
    real = folder.resolve()
    if real in above:
        yield File(folder, root, False, "it links to a folder that holds it")
        return
    try:
        paths = sorted(folder.iterdir(), key=lambda path: natural_key(path.name))
    except OSError:
        yield File(folder, root, False)  # reading reports the cause
        return
    above |= {real}
    for path in paths:
        yield from _visit(path, root, above)
