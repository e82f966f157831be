"""Filters and groups: what a search asks of the metadata."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._errors import ShapeError
from ._segment import Column, Rows, hashable
from ._view import View, joined

Where: TypeAlias = Mapping[str, Any] | Callable[[Mapping[str, Any]], object]


def allowed(view: View, where: Where) -> NDArray[np.bool_]:
    """For each row, whether it holds a shape that passes the filter."""
    mask = np.zeros(view.starts[-1], bool)
    mask[view.rows] = True
    if callable(where):
        metas = (meta for part in view.parts for meta in part.segment.metas())
        passes = (held and bool(where(meta)) for held, meta in zip(mask, metas, strict=True))
        return np.fromiter(passes, bool, len(mask))
    if not isinstance(where, Mapping):
        raise ShapeError(f"where must be a dict or a function of the metadata, not {where!r}")
    for key, wanted in where.items():
        test = _test(wanted)
        for start, (values, codes) in zip(view.starts, _columns(view, key), strict=False):
            # Values that only removed shapes have, or shapes that failed already, are not tested.
            part, verdicts = mask[start : start + len(codes)], np.zeros(len(values) + 1, bool)
            verdicts[codes[part]] = True
            asked = np.flatnonzero(verdicts[:-1])
            verdicts[asked] = [bool(test(values[code])) for code in asked.tolist()]
            verdicts[-1] = False
            part &= verdicts[codes]
    return mask


def groups(view: View, key: str) -> Rows:
    """A number for each row's group. A shape with no value for the key is a group of its own."""
    numbers: dict[Any, int] = {}

    def number(value: Any) -> int:
        blank = value is None or (isinstance(value, float | np.floating) and np.isnan(value))
        return -1 if blank else numbers.setdefault(hashable(value), len(numbers))

    found = joined(
        np.array([*map(number, values), -1])[codes] for values, codes in _columns(view, key)
    )
    alone = np.flatnonzero(found < 0)
    found[alone] = len(numbers) + alone
    return found


def _test(wanted: Any) -> Callable[[Any], object]:
    if callable(wanted):
        test: Callable[[Any], object] = wanted
        return test
    if isinstance(wanted, list):
        options = {hashable(wanted), *map(hashable, wanted)}
    else:
        options = set(wanted) if isinstance(wanted, Set | range) else {hashable(wanted)}
    return lambda value: hashable(value) in options


def _columns(view: View, key: str) -> list[Column]:
    if not isinstance(key, str):
        raise ShapeError(f"a key of the metadata must be text, not {key!r}")
    columns = [part.segment.column(key) for part in view.parts]
    if columns and not any(column.values for column in columns):
        raise ShapeError(f"no shape in the index has {key!r} in its metadata")
    return columns
