"""`match`, for the score alone."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import methods
from ..io import Source, read_one
from . import chen, egozi, ling, whole
from .outlines import Flip, Outline

# Each twin scores two outlines once the first is flipped: (a, b, method, flip, rotation, scale).
TWINS: dict[type, Callable[[Outline, Outline, Any, Flip, bool, bool], float]] = {
    methods.SmithWaterman: chen.score,
    methods.Global: ling.score,
    methods.Spectral: egozi.score,
    methods.Whole: whole.score,
}


class Scored(NamedTuple):
    """The fields of a `Match` that need no traceback and no background."""

    score: float
    mirrored: bool


def match(
    a: Source,
    b: Source,
    method: str | methods.Method = "auto",
    *,
    mirror: bool = True,
    rotation: bool = True,
    scale: bool = True,
) -> Scored:
    """The score that `shapeseek.match` gives."""
    first, second = read_one(a), read_one(b)
    chosen = methods.resolve(method, any_open=not (first.closed and second.closed))
    chosen._check([first, second])
    opposite_y = {first.y_down, second.y_down} == {True, False}
    twin, outlines = TWINS[type(chosen)], (Outline(first), Outline(second))
    tried = [
        Scored(twin(*outlines, chosen, Flip(mirrored, opposite_y), rotation, scale), mirrored)
        for mirrored in [False, True][: 1 + bool(mirror)]
    ]
    return max(tried, key=lambda found: found.score)
