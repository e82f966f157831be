"""Checks on options, so that a wrong one is named before any work starts."""

import math
import os
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from ._errors import ShapeError


def whole_number(name: str, value: object, least: int, most: float = math.inf) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        bounds = f"of {least:,} or more" if most == math.inf else f"from {least:,} to {most:,}"
        raise ShapeError(f"{name} must be a whole number {bounds}, not {value!r}")
    return int(value)


def number(name: str, value: object, least: float, most: float) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise ShapeError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}")
    return float(value)


def flag(name: str, value: object) -> bool:
    """Text such as "no" would count as true, and `None` as false."""
    if isinstance(value, bool):
        return value
    if not isinstance(value, Integral | np.bool_) or value not in (True, False):
        raise ShapeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ShapeError(f"{name} must be one of {', '.join(choices)}; not {value!r}")
    return value


def of_kind(name: str, value: object, *kinds: type) -> None:
    if not isinstance(value, kinds):
        wanted = " or ".join(f"{kind.__name__}(...)" for kind in kinds)
        raise ShapeError(f"{name} must be {wanted}, not {value!r}")


def fits_in_memory(what: str, size: int, instead: str) -> None:
    """Refuse a result of `size` bytes that is larger than the machine's memory."""
    if not hasattr(os, "sysconf"):  # Windows commits memory up front, so allocating fails at once
        return
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if size > memory:
        raise ShapeError(
            f"{what} needs {size / 1e9:,.1f} GB, and memory is {memory / 1e9:,.1f} GB: {instead}"
        )
