"""A shape's id and metadata as one line of JSON, from which they come back exactly.

A value that JSON has no exact form for is written ``{"$": [kind, content]}``.
"""

import json
import math
import sys
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np

from .._errors import ShapeError
from .._extras import require
from .._shape import Shape

_TAG = "$"


def encode(shape: Shape) -> bytes:
    try:
        text = _ENCODER.encode([shape.id, _plain(shape.meta)])
    except (ValueError, RecursionError) as error:
        cause = "it holds itself" if isinstance(error, RecursionError) else error
        raise ShapeError(f"{shape.id}: its metadata cannot be saved: {cause}") from None
    # A file name that is not valid Unicode comes to Python with lone surrogates.
    return f"{text}\n".encode(errors="surrogatepass")


def decode(lines: bytes) -> list[tuple[str, dict[str, Any]]]:
    """The id and the metadata on each of some whole lines."""
    text = lines[:-1].replace(b"\n", b",").decode(errors="surrogatepass")
    decoder = _DECODER if f'"{_TAG}"' in text else _UNTAGGED_DECODER
    labels: list[tuple[str, dict[str, Any]]] = decoder.decode(f"[{text}]")
    return labels


def _plain(value: Any) -> Any:
    """`value` in JSON's own types. A subclass is refused, since it would come back as its base."""
    kind = type(value)
    if value is None or kind in (str, int, bool) or (kind is float and math.isfinite(value)):
        return value
    if kind is list:
        return [_plain(item) for item in value]
    if kind is dict and all(type(key) is str and key != _TAG for key in value):
        return {key: _plain_item(key, item) for key, item in value.items()}
    return {_TAG: _tagged(value)}


def _plain_item(key: str, value: Any) -> Any:
    try:
        return _plain(value)
    except ValueError as error:
        raise ValueError(f"{key!r}: {error}") from None


def _tagged(value: Any) -> tuple[str, Any]:
    kind = type(value)
    if kind is dict:
        return "dict", [[_plain(key), _plain(item)] for key, item in value.items()]
    if kind in (tuple, set, frozenset):
        return kind.__name__, [_plain(item) for item in value]
    if kind in (float, complex, Decimal, UUID):
        return kind.__name__.lower(), str(value)
    if kind is type(Path()):
        return "path", value.as_posix()
    if kind is bytes:
        return "bytes", value.hex()
    if kind is timedelta:
        return "timedelta", [value.days, value.seconds, value.microseconds]
    if kind is date:
        return "date", value.isoformat()
    if kind in (datetime, time):
        local = value.replace(tzinfo=None).isoformat()
        return kind.__name__, [local, value.fold, _plain(value.tzinfo)]
    if kind is timezone:
        return "timezone", [_plain(item) for item in value.__getinitargs__()]
    if kind is ZoneInfo and value.key:
        return "zone", value.key
    if (pandas := sys.modules.get("pandas")) and kind in (pandas.Timestamp, pandas.Timedelta):
        return "pandas", [_plain(value.asm8), _plain(getattr(value, "tzinfo", None))]
    if (kind is np.ndarray or isinstance(value, np.generic)) and value.dtype.kind in "biufcmMSU":
        array = np.asarray(value)
        content = [array.dtype.str, list(array.shape), array.tobytes().hex()]
        return "array" if kind is np.ndarray else "scalar", content
    raise ValueError(f"a {kind.__name__} would not come back as it is; give it as text or a number")


def _moment(kind: type[datetime | time], content: Any) -> datetime | time:
    local, fold, zone = content
    return kind.fromisoformat(local).replace(fold=fold, tzinfo=zone)


def _pandas(content: Any) -> Any:
    value, zone = content
    pandas = require("pandas", extra="pandas")
    if isinstance(value, np.timedelta64):
        return pandas.Timedelta(value)
    stamp = pandas.Timestamp(value)
    return stamp if zone is None else stamp.tz_localize("UTC").tz_convert(zone)


def _array(content: Any) -> Any:
    dtype, shape, data = content
    return np.frombuffer(bytearray.fromhex(data), dtype).reshape(shape)


_RESTORERS: dict[str, Callable[[Any], Any]] = {
    **{kind.__name__: kind for kind in (dict, tuple, set, frozenset, float, complex)},
    "date": date.fromisoformat,
    "datetime": lambda content: _moment(datetime, content),
    "time": lambda content: _moment(time, content),
    "timezone": lambda content: timezone(*content),
    "zone": ZoneInfo,
    "pandas": _pandas,
    "path": Path,
    "uuid": UUID,
    "decimal": Decimal,
    "bytes": bytes.fromhex,
    "timedelta": lambda parts: timedelta(*parts),
    "array": _array,
    "scalar": lambda content: _array(content)[()],
}


def _restored(fields: dict[str, Any]) -> Any:
    if _TAG not in fields:
        return fields
    kind, content = fields[_TAG]
    return _RESTORERS[kind](content)


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_DECODER = json.JSONDecoder(object_hook=_restored)
_UNTAGGED_DECODER = json.JSONDecoder()
