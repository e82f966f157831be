"""LabelMe's JSON files."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from ..._errors import ShapeError
from .._raster import check_pixels, mask_parts
from .._record import Aside, NoOutlines, Options, Part, Record
from .._rings import as_points, rectangle, rounded
from ._json import member


def accepts(content: Any) -> bool:
    """Whether parsed JSON is a LabelMe file."""
    if not (isinstance(content, Mapping) and isinstance(content.get("shapes"), list)):
        return False
    return "imagePath" in content or any(
        isinstance(shape, Mapping) and "points" in shape for shape in content["shapes"]
    )


def records(content: Any, path: Path, options: Options) -> Iterator[Record]:
    """One record for each shape. Those with the same label and group are the parts of one."""
    image = member(content, "imagePath", "text", optional=True)
    picture = PureWindowsPath(image).name if image else None
    groups: dict[object, list[tuple[int, Any]]] = {}
    for number, shape in enumerate(content["shapes"], 1):
        group = member(shape, "group_id", optional=True)
        key = number if group is None else (str(shape.get("label")), str(group))
        groups.setdefault(key, []).append((number, shape))
    for members in groups.values():
        numbers, shapes = zip(*members, strict=True)
        fields = {**shapes[0], "image": image}
        meta = {
            key: value
            for key, value in fields.items()
            if key not in ("points", "mask") and value not in (None, "", {})
        }
        yield Record(
            partial(_group_parts, shapes, options),
            meta=meta,
            y_down=True,
            where=f"shape {numbers[0]}",
            image=picture,
        )


def _group_parts(shapes: Sequence[Any], options: Options) -> list[Part | Aside]:
    drawn = [shape for shape in shapes if shape.get("shape_type") not in ("point", "points")]
    if not drawn:
        raise NoOutlines("it is a point")
    return [part for shape in drawn for part in _parts(shape, options)]


def _parts(shape: Any, options: Options) -> Sequence[Part | Aside]:
    kind, points = shape.get("shape_type"), as_points(shape["points"])
    if kind == "rectangle" and len(points) == 2:
        return [Part(rectangle(*points.ravel()), True)]
    if (kind == "circle" and len(points) != 2) or (kind == "mask" and not len(points)):
        raise ShapeError(f"a {kind} has two points, not {len(points)}")
    if kind == "circle":
        centre, rim = points
        radius = np.hypot(*(rim - centre))
        return [Part(rounded(*(centre - radius), *(centre + radius)), True)]
    if kind == "mask":
        from .image import open_image

        with open_image(io.BytesIO(base64.b64decode(member(shape, "mask", "text")))) as image:
            check_pixels(*image.size)
            mask = np.asarray(image.convert("L")) > 0
        return mask_parts(mask, options, origin=tuple(np.trunc(points[0])))
    return [Part(points, kind not in ("line", "linestrip"))]
