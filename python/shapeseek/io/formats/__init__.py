"""The file formats: one module each, found by a file's suffix and loaded on first use.

A format's ``records`` raises `NoOutlines` for a sound file that holds something else, and
`ShapeError` for a damaged one. Formats that share a suffix are told apart by their ``accepts``.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from .._record import NoOutlines, Options, Record
from .._text import read_text
from ._json import read_json

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm"),
)


class _Kind(NamedTuple):
    load: Callable[[Path], Any]  # gives the content that the formats take
    formats: tuple[str, ...]


JSON_FORMATS = ("geojson", "coco", "labelme")

_REGISTRY = {
    **dict.fromkeys(IMAGE_SUFFIXES, _Kind(Path, ("image",))),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xy", ".dat"), _Kind(read_text, ("table",))),
    ".txt": _Kind(read_text, ("yolo", "table")),
    ".json": _Kind(read_json, JSON_FORMATS),
    ".geojson": _Kind(read_json, ("geojson",)),
    ".wkt": _Kind(read_text, ("wkt",)),
    ".tps": _Kind(read_text, ("tps",)),
    ".roi": _Kind(Path, ("imagej",)),
    ".zip": _Kind(Path, ("imagej",)),
    ".svg": _Kind(Path.read_bytes, ("svg",)),
    ".npy": _Kind(Path, ("npy",)),
}


def is_image(path: str) -> bool:
    """Whether `path` has the suffix of an image."""
    return path.lower().endswith(IMAGE_SUFFIXES)


def records(path: Path, options: Options) -> Iterable[Record]:
    """The records of a file in any known format."""
    kind = _REGISTRY.get(path.suffix.lower())
    if kind is None:
        if path.is_dir():
            os.scandir(path).close()  # only a folder that cannot be listed gets here: raise why
        raise NoOutlines("it is not an image, or in a format that holds outlines")
    return parse(kind.load(path), kind.formats, path, options)


def parse(content: Any, formats: tuple[str, ...], path: Path, options: Options) -> Iterable[Record]:
    """The records of `content` in the first of `formats` that accepts it."""
    for module in map(_module, formats):
        if len(formats) == 1 or not hasattr(module, "accepts") or module.accepts(content):
            found: Iterable[Record] = module.records(content, path, options)
            return found
    raise NoOutlines("it is not GeoJSON, COCO or LabelMe")


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
