"""Finding the files that a path, a folder or a glob stands for."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from .._errors import ShapeError

_DIGITS = re.compile(r"([0-9]+)")


class File(NamedTuple):
    """A file to read."""

    path: str
    folder: str  # what it adds to the sources' common folder
    named: bool = False  # asked for by name, so it is an error if it holds no outline
    unread: str | None = None  # why it is passed over unopened


def find(source: str | os.PathLike[str]) -> list[File]:
    """The files behind `source`, in natural order."""
    text = os.path.expanduser(source)
    path = str(Path(text))
    if not text or "\0" in text:
        raise ShapeError(f"{text!r} is not a path")
    if os.path.isdir(path):
        return list(_walk(path, path))
    if os.path.lexists(path):
        return [File(path, os.path.dirname(path), named=True)]
    matches = sorted(_matches("", Path(text).parts, text.endswith(("/", os.sep))), key=natural_key)
    if not matches:
        raise ShapeError(f"{text}: there is no such file or folder{_suggestion(Path(path))}")
    found: dict[str, File] = {}
    for match in matches:
        parents = Path(os.path.abspath(match)).parents if os.path.isdir(match) else ()
        above = frozenset(map(os.path.realpath, parents))
        for file in _visit(match, os.path.dirname(match), above):
            found.setdefault(file.path, file)  # a glob may match a folder and also what is in it
    return list(found.values())


def ids(files: Sequence[File]) -> Iterator[str]:
    """The path of each file below their sources' common folder."""
    absolute = os.path.abspath  # folds ".." and keeps links, which no method of Path does
    roots = [Path(absolute(folder)).parts for folder in {file.folder for file in files}]
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*roots, strict=False))))
    last, below = None, ""
    for file in files:
        folder, slash, name = file.path.rpartition(os.sep)
        if folder + slash != last:
            last = folder + slash
            below = "".join(f"{part}/" for part in Path(absolute(last)).parts[depth:])
        yield below + name


def is_hidden(name: str) -> bool:
    """Whether this is a name that an operating system or an office suite keeps out of sight."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def natural_key(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts "leaf2" before "leaf10", whatever the letter case."""
    pieces: list[Any] = _DIGITS.split(name.casefold())
    pieces[1::2] = map(int, pieces[1::2])
    return pieces, name


def _suggestion(missing: Path) -> str:
    from difflib import get_close_matches

    try:
        names = [path.name for path in islice(missing.parent.iterdir(), 2000)]
    except (OSError, ValueError):
        return ""
    close = get_close_matches(missing.name, names, n=1, cutoff=0.75)
    return f"; did you mean {missing.with_name(close[0])}?" if close else ""


def _matches(root: str, pattern: Sequence[str], only_folders: bool) -> list[str]:
    """What a glob matches below `root`. The "**" of `glob` would follow a loop of links."""
    before = list(takewhile(lambda name: name != "**", pattern))
    after = pattern[len(before) + 1 :]
    is_deep = len(before) < len(pattern)
    ending = [""] if is_deep or only_folders else []
    found = glob.glob(os.path.join(glob.escape(root), *before, *ending)) if before else [root]
    found = [os.path.dirname(match) if ending and before else match for match in found]
    if not is_deep:
        return found
    if not after:
        return [folder or os.curdir for folder in found]  # a folder is read with all that it holds
    folders = [folder for match in found for folder in _folders(match)]
    return [match for folder in folders for match in _matches(folder, after, only_folders)]


def _folders(folder: str, above: frozenset[str] = frozenset()) -> Iterator[str]:
    """A folder and those within it that are not hidden, following links unless they lead back."""
    real = os.path.realpath(folder)
    if real not in above:
        yield folder
        for inner in glob.glob(os.path.join(glob.escape(folder), "*", "")):
            yield from _folders(os.path.dirname(inner), above | {real})


def _visit(path: str, root: str, above: frozenset[str]) -> Iterator[File]:
    if path != os.curdir and is_hidden(os.path.basename(path)):
        yield File(path, root, unread="it is hidden")
    elif os.path.isdir(path):
        yield from _walk(path, root, above)
    elif os.path.exists(path) and not os.path.isfile(path):
        yield File(path, root, unread="it is not a regular file")
    else:
        yield File(path, root)  # if it is a broken link, reading reports that as damage


def _walk(folder: str, root: str, above: frozenset[str] = frozenset()) -> Iterator[File]:
    real = os.path.realpath(folder)
    if real in above:
        yield File(folder, root, unread="it links to a folder that holds it")
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: natural_key(entry.name))
    except OSError:
        yield File(folder, root)  # reading reports the cause
        return
    for entry in entries:
        path = entry.name if folder == os.curdir else entry.path
        if entry.is_file(follow_symlinks=False) and not is_hidden(entry.name):
            yield File(path, root)  # known from the listing, with no further call to the system
        else:
            yield from _visit(path, root, above | {real})
