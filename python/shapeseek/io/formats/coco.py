"""COCO instance annotations and results (cocodataset.org, "Data format" and "Results format")."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import ShapeError
from .._raster import check_pixels, mask_parts
from .._record import Aside, NoOutlines, Options, Part, Record
from .._rings import as_numbers
from ._json import LIST, member


def accepts(content: Any) -> bool:
    """Whether parsed JSON is a COCO data set, a bare list of results, or one annotation."""
    annotations = _annotations(content)
    return isinstance(annotations, list) and any(
        isinstance(item, Mapping) and "segmentation" in item for item in annotations
    )


def records(content: Any, path: Path, options: Options) -> Iterator[Record]:
    """One record for each annotation."""
    names, files = _listed(content, "categories", "name"), _listed(content, "images", "file_name")
    pictures = {id: PureWindowsPath(str(file)).name for id, file in files.items() if file}
    for number, annotation in enumerate(_annotations(content), 1):
        fields = annotation if isinstance(annotation, Mapping) else {}
        meta = {key: value for key, value in fields.items() if key not in ("id", "segmentation")}
        image = _key(fields.get("image_id"))
        if name := names.get(_key(fields.get("category_id"))):
            meta["category"] = name
        if file := files.get(image):
            meta["file_name"] = file
        id = None if fields.get("id") is None else str(fields["id"])
        yield Record(
            partial(_parts, annotation, options),
            id=id,
            meta=meta,
            y_down=True,
            where=f"annotation {number}" if id is None else f"annotation with id {id}",
            image=pictures.get(image),
        )


def _annotations(content: Any) -> Any:
    return content.get("annotations", [content]) if isinstance(content, Mapping) else content


def _listed(content: Any, table: str, field: str) -> dict[object, Any]:
    """One field of each row of a data set's table, by the row's id."""
    rows = isinstance(content, Mapping) and content.get(table) and member(content, table, "a list")
    return {_key(member(row, "id")): row.get(field) for row in rows or ()}


def _key(id: object) -> object:
    return str(id) if isinstance(id, list | dict) else id


def _parts(annotation: Any, options: Options) -> list[Part | Aside]:
    found = member(annotation, "segmentation", optional=True)
    if not (found.size if isinstance(found, np.ndarray) else found):
        raise NoOutlines("it has no segmentation")
    if not isinstance(found, LIST):
        mask, left = _mask(member(found, "counts"), member(found, "size", "a list"))
        return mask_parts(mask, options, origin=(left, 0))
    polygons = [as_numbers(flat) for flat in (found if isinstance(found[0], LIST) else [found])]
    if any(polygon.size % 2 for polygon in polygons):
        raise ShapeError("a polygon has an odd number of coordinates")
    return [Part(polygon.reshape(-1, 2), True) for polygon in polygons]


def _mask(counts: Any, size: Any) -> tuple[NDArray[np.bool_], int]:
    """The columns that the object spans, and the first one's place.

    The counts are runs down the columns, of backdrop and object in turn.
    """
    counts = _unpack(counts) if isinstance(counts, str | bytes) else counts
    try:
        height, width = np.array(size, np.int64).reshape(2).tolist()
        runs = np.array(counts, np.int64).ravel()
    except (TypeError, ValueError, OverflowError):
        raise ShapeError("its size or its run lengths are not whole numbers") from None
    check_pixels(width, height)
    if min(height, width) < 1 or (runs < 0).any() or sum(runs.tolist()) != height * width:
        raise ShapeError(f"its run lengths do not add up to {height} x {width} pixels")
    left, runs[0] = divmod(runs[0], height)
    if len(runs) % 2:
        runs[-1] %= height
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(-1, height).T, int(left)


def _unpack(text: str | bytes) -> NDArray[np.int64]:
    """Compressed counts: signed numbers in groups of five bits, lowest first, a character each.

    The sixth bit says that more follow. From the fourth on, a number is the change from the count
    two before it.
    """
    codes = np.frombuffer(text.encode() if isinstance(text, str) else text, np.uint8) - np.int64(48)
    if not len(codes) or codes.min() < 0 or codes.max() > 63 or codes[-1] & 32:
        raise ShapeError("its compressed run lengths are damaged")
    lasts = np.flatnonzero(codes & 32 == 0)
    firsts = np.r_[0, lasts[:-1] + 1]
    shifts = 5 * (np.arange(len(codes)) - np.repeat(firsts, lasts - firsts + 1))
    counts: NDArray[np.int64] = np.add.reduceat((codes & 31) << shifts, firsts)
    counts -= (codes[lasts] & 16) << (shifts[lasts] + 1)
    for start in (1, 2):
        counts[start::2] = np.cumsum(counts[start::2])
    return counts
