"""JSON files, and taking members from them with a plain word for what is amiss."""

import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ... import _core
from ..._errors import ShapeError
from .._record import BadLine
from .._text import read_text

# Where GeoJSON, COCO and LabelMe keep their points, which are parsed straight into arrays.
_FEATURE = {"geometry": {"coordinates": True}}
_ANNOTATION = {"segmentation": True}
_POINTS = {
    "coordinates": True,
    **_FEATURE,
    "features": _FEATURE,
    **_ANNOTATION,
    "annotations": _ANNOTATION,
    "shapes": {"points": True},
}

LIST = (list, tuple, np.ndarray)
_KINDS: dict[str, Any] = {"a list": LIST, "text": str, "anything": object}


def read_json(path: Path) -> Any:
    """The file's content."""
    text = read_text(path)
    try:
        return _core.parse_json(text, _POINTS)
    except ValueError as error:
        line, cause = error.args
        raise BadLine(line, f"it is not valid JSON ({cause})") from None


def member(
    owner: Any,
    key: str,
    kind: Literal["a list", "text", "anything"] = "anything",
    *,
    optional: bool = False,
) -> Any:
    """``owner[key]``, which must be of this kind. If it is optional, it may be absent or null."""
    if not isinstance(owner, dict | Mapping):
        raise ShapeError(f"{_shown(owner)} stands where an object with {key!r} should")
    value = owner.get(key) if optional else owner[key]
    if not (isinstance(value, _KINDS[kind]) or (optional and value is None)):
        raise ShapeError(f"its {key!r} is {_shown(value)}, not {kind}")
    return value


def _shown(value: Any) -> str:
    return "a list" if isinstance(value, LIST) else reprlib.repr(value)[:60]
