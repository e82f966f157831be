"""The file formats: one module each, found by a file's suffix and loaded on first use.

A module has one function, ``records(path, options)``. It raises `NoOutlines` for a sound file that
holds something else, and `ShapeError` for a damaged one.
"""

import os
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from .._record import NoOutlines, Options, Record

_SUFFIXES = {
    "image": ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .pbm .pgm .ppm .pnm",
    "table": ".csv .tsv .tab .txt .xy .dat",
}
_MODULES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def is_image(path: str) -> bool:
    """Whether `path` has the suffix of an image."""
    return _MODULES.get(os.path.splitext(path)[1].lower()) == "image"  # noqa: PTH122


def records(path: Path, options: Options) -> Iterable[Record]:
    """The records of a file in any known format."""
    name = _MODULES.get(path.suffix.lower())
    if name is None:
        raise NoOutlines("it is not an image, or in a format that holds outlines")
    found: Iterable[Record] = import_module(f"{__name__}.{name}").records(path, options)
    return found
