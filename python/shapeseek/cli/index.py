"""`shapeseek index`, and what `shapeseek search` needs for a saved index."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Argument, Option

import shapeseek as ss

from .._words import counted, printable
from ._command import add_command, new_app
from ._messages import at_terminal
from ._options import Threads
from ._output import Output
from ._reading import Reading

Folder = Annotated[str, Argument(metavar="INDEX", help="The folder of the index.")]
Where = Annotated[
    list[str] | None,
    Option(metavar="KEY=VALUE", help="Search only shapes with this metadata. May be repeated."),
]
Group = Annotated[
    str | None, Option(metavar="KEY", help="Give only the best match for each value of this key.")
]


def add(
    folder: Folder,
    sources: Annotated[list[str], Argument(metavar="SOURCES", help="Files, folders or globs.")],
    *,
    prefix: Annotated[
        str, Option(metavar="TEXT", help="Put this before each id, to keep batches apart.")
    ] = "",
    threads: Threads = None,
    reading: Reading,
) -> None:
    """Add shapes, all or none, to an index. It is made if there is none.

    \b
    Example:
      shapeseek index add catalogue shapes
    """
    shapes = [s.renamed(f"{prefix}{s.id}") for s in reading.shapes(sources, threads=threads)]
    try:
        index = ss.Index.create(folder, shapes, threads=threads, progress=at_terminal())
    except ss.ShapeError:  # asking first would let another writer make it in between
        if not _is_index(folder):
            raise
        index = ss.Index.open(folder)
        index.add(shapes, threads=threads, progress=at_terminal())
    _report(folder, index, f"added {counted(len(shapes), 'shape')}")


def remove(
    folder: Folder, ids: Annotated[list[str], Argument(metavar="IDS", help="The shapes' ids.")]
) -> None:
    """Remove shapes, all or none, from an index.

    \b
    Example:
      shapeseek index remove catalogue key-003.png
    """
    index = ss.Index.open(folder)
    index.remove(ids)
    _report(folder, index, f"removed {counted(len(set(ids)), 'shape')}")


def info(
    folder: Folder,
    *,
    ids: Annotated[bool, Option("--ids", help="List the shapes' ids.")] = False,
    output: Output,
) -> None:
    """Tell what an index holds.

    \b
    Example:
      shapeseek index info catalogue
    """
    reading = Reading()
    reading.protect(output.file)
    index = _opened(folder, reading)
    if ids:
        output.records([{"id": id} for id in index.ids])
    elif output.format == "json":
        output.json(index.info())
    else:
        output.records([index.info()])


def verify(folder: Folder) -> None:
    """Hold every byte of an index against its checksum.

    \b
    Example:
      shapeseek index verify catalogue
    """
    index = ss.Index.open(folder)
    index.verify()
    _report(folder, index, "no damage")


def compact(folder: Folder) -> None:
    """Merge an index into one segment, which erases removed shapes from its files.

    \b
    Example:
      shapeseek index compact catalogue
    """
    index = ss.Index.open(folder)
    index.compact(progress=at_terminal())
    _report(folder, index, "compacted")


app = new_app(
    """Keep a catalogue on disk, for `shapeseek search` to look in.

    \b
    Examples:
      shapeseek index add catalogue shapes
      shapeseek search query.png catalogue
    """
)
for command in (add, remove, info, verify, compact):
    add_command(app, command)


def searched(targets: Sequence[str], reading: Reading, threads: int | None) -> ss.Index:
    """The saved index that `targets` name, or else an index of the shapes in them."""
    saved = next(filter(_is_index, targets), None)
    if saved is None:
        return ss.Index(reading.shapes(targets, threads=threads))
    if len(targets) > 1:
        raise ss.ShapeError(f"{saved}: a saved index is searched alone; add the others to it")
    return _opened(saved, reading)


def filter_of(where: Sequence[str] | None) -> dict[str, Any] | None:
    """A filter that compares metadata as text. Values given for one key are alternatives."""
    wanted: dict[str, set[str]] = {}
    for condition in where or ():
        key, equals, value = condition.partition("=")
        if not equals:
            raise ss.ShapeError(f"--where takes KEY=VALUE, not {condition!r}")
        wanted.setdefault(key, set()).add(value)
    tests = {key: lambda value, among=among: str(value) in among for key, among in wanted.items()}
    return tests or None


def _is_index(path: str) -> bool:
    from ..index import is_index

    return is_index(path)


def _opened(folder: str, reading: Reading) -> ss.Index:
    index = ss.Index.open(folder)
    reading.note_inputs(index.path.iterdir() if index.path else ())
    return index


def _report(folder: str, index: ss.Index, outcome: str) -> None:
    print(f"{printable(folder)}: {outcome}; it holds {counted(len(index), 'shape')}")
