"""`match`, for the score alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import shapeseek as ss

from . import chen, egozi, ling, whole
from .outlines import Flip, Outline

# Each twin scores two outlines once the first is flipped: (a, b, method, flip, rotation, scale).
TWINS: dict[str, Callable[[Outline, Outline, Any, Flip, bool, bool], float]] = {
    "SmithWaterman": chen.score,
    "Global": ling.score,
    "Spectral": egozi.score,
    "Whole": whole.score,
}


class Scored(NamedTuple):
    """The fields of a `Match` that need no traceback and no background."""

    score: float
    mirrored: bool


def match(
    a: ss.io.Source,
    b: ss.io.Source,
    method: str | ss.methods.Method = "auto",
    *,
    mirror: bool = True,
    rotation: bool = True,
    scale: bool = True,
    background: ss.io.Source | None = None,
    threads: int | None = None,
) -> Scored:
    """The score that `shapeseek.match` gives, which `background` and `threads` do not change."""
    first, second = ss.io.read_one(a), ss.io.read_one(b)
    chosen = ss.methods.resolve(method, any_open=not (first.closed and second.closed))
    if (kind := type(chosen).__name__) not in TWINS:
        raise ss.ShapeError(
            f"{chosen.name} has twins of its steps only: turning_features, best_window, "
            "closest_points and overlay_evidence"
        )
    chosen._check([first, second])
    opposite_y = {first.y_down, second.y_down} == {True, False}
    twin, outlines = TWINS[kind], (Outline(first), Outline(second))
    tried = [
        Scored(twin(*outlines, chosen, Flip(mirrored, opposite_y), rotation, scale), mirrored)
        for mirrored in [False, True][: 1 + bool(mirror)]
    ]
    return max(tried, key=lambda found: found.score)
