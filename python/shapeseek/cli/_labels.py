"""Each shape's class: from a table, from its metadata, or from the folder that it lies in."""

import csv
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from .._errors import ShapeError
from .._shape import Shape
from ..io._spreadsheet import unguard
from ..io._text import read_text
from ._messages import some

_USUAL_COLUMNS = ("class", "label")


def from_table(shapes: Sequence[Shape], path: Path, column: str | None) -> list[str]:
    """Rows name shapes by id, by file name, or by file name without its suffix."""
    try:
        lines = [line for line in read_text(path).splitlines() if line.strip()]
        delimiter = csv.Sniffer().sniff("\n".join(lines[:100]), ",;\t").delimiter
        table = csv.reader(lines, delimiter=delimiter)
        rows = [[unguard(cell.strip()) for cell in row] for row in table]
    except (ShapeError, csv.Error) as error:
        raise ShapeError(f"{path}: it is not a table of ids and classes ({error})") from None
    at = _column(rows, column, path)
    known: dict[str, str] = {}
    for row in rows:
        label = row[at] if at < len(row) else ""
        if label and known.setdefault(row[0], label) != label:
            raise ShapeError(f"{path}: it gives {row[0]} both {known[row[0]]} and {label}")

    def look_up(id: str) -> str | None:
        file = PurePosixPath(id)
        return next((known[key] for key in (id, file.name, file.stem) if key in known), None)

    return _complete(shapes, [look_up(str(shape.id)) for shape in shapes], f"{path} gives no class")


def from_metadata(shapes: Sequence[Shape], key: str) -> list[str]:
    keys = ", ".join(dict.fromkeys(str(name) for shape in shapes for name in shape.meta))
    lack = f"the metadata ({keys or 'there is none'}) gives no {key!r}"
    return _complete(shapes, [shape.meta.get(key) for shape in shapes], lack)


def from_subfolders(shapes: Sequence[Shape]) -> list[str]:
    folders = [str(shape.id).rpartition("/")[0] for shape in shapes]
    if len(set(folders)) < 2:
        raise ShapeError(
            "the classes are unknown: give --labels FILE or --label NAME, or a subfolder for each"
        )
    return _complete(shapes, [folder or None for folder in folders], "no subfolder gives a class")


def _column(rows: Sequence[Sequence[str]], name: str | None, path: Path) -> int:
    """The column with this name; or else one with a usual name, or else the second."""
    wanted = _USUAL_COLUMNS if name is None else (name.casefold(),)
    for row in rows[:5]:  # a title may stand above the header
        for at, cell in enumerate(row[1:], 1):
            if cell.casefold() in wanted:
                return at
    if name is not None:
        raise ShapeError(f"{path}: it has no column {name!r} among {', '.join(rows[0][1:])}")
    return 1


def _complete(shapes: Sequence[Shape], classes: Sequence[object], lack: str) -> list[str]:
    if missing := [shape.id for shape, found in zip(shapes, classes, strict=True) if found is None]:
        raise ShapeError(f"{lack} for {some(missing)}")
    return [str(found) for found in classes]
