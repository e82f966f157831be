"""Methods by name."""

from .._arguments import choice
from ._base import Method
from ._global import Global
from ._partial import Partial
from ._smith_waterman import SmithWaterman
from ._spectral import Spectral
from ._whole import Whole

_DEFAULTS: list[Method] = [
    Whole(),
    Partial(),
    SmithWaterman(),
    Spectral("sc"),
    Spectral("idsc"),
    Global("sc"),
    Global("idsc"),
    Global("das"),
]
_BY_NAME = {method.name: method for method in _DEFAULTS}

NAMES = ("auto", *_BY_NAME)


def resolve(method: str | Method, *, any_open: bool = False) -> Method:
    """The method that a name stands for, in a call where some shape is open or none is."""
    if isinstance(method, Method):
        return method
    if choice("method", method, NAMES) == "auto":
        return _BY_NAME["partial" if any_open else "whole"]
    return _BY_NAME[method]
