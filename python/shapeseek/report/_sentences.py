"""A shape, and a match's figures, in plain words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._shape import Shape
from .._words import counted, evidence, printable
from ._scene import is_join

if TYPE_CHECKING:
    from .._results import Match

# A fitted tail says little beyond this, so smaller chances are not told apart.
RAREST = 1e-6

_VERDICTS = {
    "strong": "Very unlikely to be chance",
    "significant": "Unlikely to be chance",
    "weak": "Could be chance",
    "chance": "No better than chance",
}
_UNRELATED = {
    "index": "An unrelated shape from this collection",
    "decoys": "An unrelated, generated silhouette",
    "given": "A shape from the given background",
}


def name(shape: Shape, otherwise: str = "shape") -> str:
    return otherwise if shape.id is None else printable(shape.id)


def outline(shape: Shape) -> str:
    return f"{'closed' if shape.closed else 'open'}, {counted(len(shape.points), 'point')}"


def figures(match: Match) -> str:
    return f"score {match.score:.2f}, e = {match.e_value:.2g}"


def verdict(match: Match) -> str:
    return _VERDICTS[evidence(match)]


def chance(match: Match) -> str:
    """What the p-value and the e-value say."""
    p, e = match.p_value, match.e_value
    unrelated = _UNRELATED.get(match.background, "An unrelated shape")
    if is_join(match):
        unrelated = "A piece that is no mate"
    often = "most of the time" if p > 0.5 else _how_often(p)
    sentence = f"{unrelated} scores this well {often}."
    if e > max(p, RAREST):
        found = f"about {_round(max(e, 1))}" if e > 0.5 else f"one {_how_often(e)}"
        sentence += f" A search of {round(e / p):,} shapes turns up {found}."
    return sentence


def pose(match: Match) -> str:
    """What matched, and how the first shape was moved."""
    if not match.segments:
        return "No stretch of the two outlines matches."
    first, second = match.coverage
    turned = f"{'flipped, ' if match.mirrored else ''}turned {match.angle:z.0f}°"
    if is_join(match):
        return f"The seam is {first:.0%} of the piece, {turned}, and {second:.0%} of this mate."
    size = float(np.ptp(match.shape.points, axis=0).max())
    return (
        f"Matches {first:.0%} of the query to {second:.0%} of this outline, "
        f"{turned} and scaled by "
        f"{match.scale:.3g}, with a residual of {match.rms / size:.1%} of its size."
    )


def _how_often(p: float) -> str:
    return "less than once in a million" if p < RAREST else f"about 1 time in {_round(1 / p)}"


def _round(value: float) -> str:
    """A whole number of at most two significant digits."""
    return f"{float(f'{value:.2g}'):,.0f}"
