"""What the name of a table's column says about it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

# What `write` puts first, in this order.
OWN_COLUMNS = ("id", "x", "y", "closed", "y_down")
_META = "meta."

Frame = Literal["plane", "image", "globe"]

_PAIRS: dict[tuple[str, str], Frame] = {
    ("x", "y"): "plane",
    ("lon", "lat"): "globe",
    ("long", "lat"): "globe",
    ("lng", "lat"): "globe",
    ("longitude", "latitude"): "globe",
    ("easting", "northing"): "plane",
    ("col", "row"): "image",
    ("column", "row"): "image",
    ("axis-1", "axis-0"): "image",  # napari
}
_UNNAMED = (("v1", "v2"), ("x1", "x2"), ("0", "1"))  # R and pandas

# Words for a thing that has an outline, for a piece of one, and for a point along one.
_THINGS = {"id", "fid", "shape", "specimen", "outline", "contour", "curve", "object", "polygon"}
_THINGS |= {"roi", "individual", "sample", "cell", "file", "filename", "image", "frame", "view"}
_PIECES = {"part", "piece", "ring"}
_POINTS = {"point", "pt", "coord", "vertex", "landmark", "lm", "order", "seq", "sequence", "node"}
_FILLERS = {"id", "no", "nr", "num", "number", "name", "index", "idx"}


class Axes(NamedTuple):
    """Which columns are x and y."""

    x: int
    y: int
    frame: Frame = "plane"


def find_axes(names: Sequence[str], wanted: Sequence[str] | None) -> Axes | None:
    """The columns of x and y, if `names` is a header that has them."""
    if wanted is not None:
        folded = [name.casefold() for name in names]
        x, y = (str(name).casefold() for name in wanted)
        if x not in folded or y not in folded:
            return None
        return Axes(folded.index(x), folded.index(y), _PAIRS.get((x, y), "plane"))
    plain = [re.sub(r"\s*[(\[].*", "", name).casefold() for name in names]  # without units
    for (x, y), frame in _PAIRS.items():
        if x in plain and y in plain:
            return Axes(plain.index(x), plain.index(y), frame)
    if tuple(plain[-2:]) in _UNNAMED and plain[:-2] in ([], [""]):
        return Axes(len(names) - 2, len(names) - 1)
    # Names such as pos_x and pos_y, if there is only one such pair.
    places = {name: i for i, name in enumerate(plain)}
    pairs = [
        Axes(i, places[twin])
        for i, name in enumerate(plain)
        for x in re.finditer(r"(?<![a-z])x|x(?![a-z])", name)
        if (twin := f"{name[: x.start()]}y{name[x.end() :]}") in places
    ]
    return pairs[0] if len(pairs) == 1 else None


@lru_cache(maxsize=1024)
def role(name: str) -> Literal["thing", "piece", "point"] | None:
    """What a column counts or names, going by words such as ``specimen_id`` and ``PointNo``."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    if name.startswith(_META) or not words:
        return None
    core = words - _FILLERS
    if core and core <= _POINTS:
        return "point"
    if core and core <= _PIECES:
        return "piece"
    return "thing" if "id" in words or words == {"name"} or (core and core <= _THINGS) else None


def column_for(key: str) -> str:
    """The column in which `write` keeps an item of metadata, apart from its own columns."""
    plain = re.sub(r"\s*[(\[].*", "", key).casefold()
    taken = not key or plain in (*OWN_COLUMNS, "z") or key.startswith((_META, "#"))
    return _META + key if taken else key


def key_for(column: str) -> str:
    """The inverse of `column_for`."""
    return column.removeprefix(_META)
