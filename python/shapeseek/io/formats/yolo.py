"""YOLO segmentation labels: a line is a class, then x y pairs as shares of the image's size."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ..._errors import ShapeError
from .._record import NoOutlines, Options, Part, Record
from .._text import numbers, quoted
from . import IMAGE_SUFFIXES

_SHARE = r"(?:[ \t]+-?(?:[01]?\.\d+|[01]|\d(?:\.\d+)?e-\d+)(?!\S))"
# A class and a line of shares. After many, the rest of the line need not be looked at.
_LABEL = re.compile(rf"^ *\d+(\.0)?{_SHARE}{{4}}({_SHARE}{{12}}|{_SHARE}*[ \t]*$)", re.M)
_CLASS = re.compile(r"\d+(\.0)?")
_BOX_NUMBERS = 4
_SUFFIXES = (*IMAGE_SUFFIXES, *map(str.upper, IMAGE_SUFFIXES))

# Predictions may end in a confidence. On a file's only line, that looks like a lost coordinate,
# unless there are as many numbers as a traced mask gives.
_PREDICTED_NUMBERS = 32
# Models put points a little outside the image. Much further out, they are not shares at all.
_OVERSHOOT = 0.5


def accepts(content: str) -> bool:
    """Whether text is YOLO labels rather than a table. An image with no objects has no lines."""
    first = content.lstrip().partition("\n")[0]
    return not first or ("x" not in first.lower() and _LABEL.search(content) is not None)


def records(content: str, path: Path, options: Options) -> Iterator[Record]:
    """One record for each line."""
    image = _image_of(path)
    size = options.image_size
    if size is None and image is not None:
        from .image import shown_size

        size = shown_size(image)
    name = None if image is None else image.name
    if not content.strip():
        yield Record(list, image=name)
    rows = {line: text for line, text in enumerate(content.split("\n"), 1) if text.strip()}
    lengths = (len(text.split()) for text in rows.values())
    scored = all(
        length % 2 == 0 and (len(rows) > 1 or length > _PREDICTED_NUMBERS) for length in lengths
    )
    for line, text in rows.items():
        kind, *rest = text.split(maxsplit=1)
        meta = {"class": kind, "image": name} if name else {"class": kind}
        parts = partial(_parts, kind, "".join(rest), size, scored)
        yield Record(parts, meta=meta, y_down=True, where=f"line {line}", image=name)


def _parts(kind: str, text: str, size: tuple[int, int] | None, scored: bool) -> list[Part]:
    if not _CLASS.fullmatch(kind):
        raise ShapeError(f"{quoted(kind)} is not the number of a class")
    values, meta = numbers(text), None
    if scored:
        values, meta = values[:-1], {"confidence": float(values[-1])}
    if len(values) == _BOX_NUMBERS:
        raise NoOutlines("it is a bounding box")
    if len(values) % 2:
        raise ShapeError("it has an odd number of coordinates")
    if np.abs(values - 0.5).max(initial=0) > 0.5 + _OVERSHOOT:
        raise ShapeError("its coordinates are not between 0 and 1")
    if size is None:
        raise ShapeError(
            "YOLO labels need their image's size: put the image beside them or under images/, "
            "or pass image_size=(width, height)"
        )
    return [Part(values.reshape(-1, 2) * size, True, meta=meta)]


def _image_of(path: Path) -> Path | None:
    """The image of the same name: under images/ in place of the last labels/, or beside it."""
    folders = [path.parent]
    names = path.absolute().parent.parts
    if "labels" in names:
        last = len(names) - 1 - names[::-1].index("labels")
        folders.insert(0, Path(*names[:last], "images", *names[last + 1 :]))
    stems = [str(folder / path.stem) for folder in folders]
    images = (stem + suffix for stem in stems for suffix in _SUFFIXES)
    return next((Path(image) for image in images if os.access(image, os.F_OK)), None)
