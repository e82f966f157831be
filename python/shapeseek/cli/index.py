"""`shapeseek index`."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

import shapeseek as ss

from .._words import counted, printable
from ._command import add_command, new_app
from ._messages import at_terminal
from ._options import Threads
from ._output import Output
from ._reading import Reading, is_saved

Folder = Annotated[str, Argument(metavar="INDEX", help="The folder of the index.")]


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
        if not is_saved(folder):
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
    index = reading.saved(folder)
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


def _report(folder: str, index: ss.Index, outcome: str) -> None:
    print(f"{printable(folder)}: {outcome}; it holds {counted(len(index), 'shape')}")
