"""Sets of generated shapes."""

from __future__ import annotations

from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from .._arguments import whole_number
from .._errors import ShapeError
from .._polyline import Path, rows_of
from .._shape import Shape
from ._forms import FORMS
from ._kinds import DRAWINGS, POINTS, generate
from ._skeleton import Skeleton

# Enough for the methods, which sample about 100; more makes decoys.npy larger.
DECOY_POINTS = 160

# Any number would do. Whatever changes the decoys must also save their points to decoys.npy, and
# changes every p-value that rests on them.
DECOY_SEED = 20_080_623

# One round of decoys. The families that vary most within themselves come twice.
DECOY_KINDS = (*FORMS, *DRAWINGS, "blob", "oval", "turned")

# Catalogues with different seeds share no individual, up to this size.
CATALOGUE_STRIDE = 2**32


class _Arm(NamedTuple):
    """A chain of hinged links that leaves a jointed object's pivot."""

    heading: float
    swing: float
    lengths: tuple[float, ...]
    radii: tuple[float, ...]
    knob: float = 0.0


# How far a hinge along an arm folds either way, in radians: short of making the links touch.
HINGE_SWING = 1.5


def _crossed(jaw: _Arm, handle: _Arm) -> tuple[_Arm, ...]:
    """Two levers that cross at the pivot."""
    lever = (jaw, handle._replace(heading=handle.heading + np.pi))
    return (*lever, *(arm._replace(heading=-arm.heading, swing=-arm.swing) for arm in lever))


_BAR = (0.1, 0.1)
_JOINTED: dict[str, tuple[_Arm, ...]] = {
    "rule": (_Arm(0, 0, (1.0, 1.0), (0.1, 0.1, 0.1)),),
    "flail": (_Arm(0, 0, (1.3, 0.7), (0.1, 0.1, 0.1), knob=0.16),),
    "folding-rule": (_Arm(0, 0, (0.9, 0.9, 0.9), (0.08, 0.08, 0.08, 0.08)),),
    "lamp": (_Arm(0, 0, (0.6, 1.2, 0.9), (0.13, 0.08, 0.08, 0.08), knob=0.2),),
    "pliers": _crossed(_Arm(0.75, 0.45, (0.6,), (0.12, 0.05)), _Arm(0.75, 0.45, (1.1,), _BAR)),
    "scissors": _crossed(
        _Arm(0.75, 0.45, (1.1,), (0.12, 0.05)), _Arm(0.75, 0.45, (0.7,), (0.07, 0.07), knob=0.16)
    ),
    "tripod": (
        _Arm(0, 0, (1.0,), _BAR),
        _Arm(1.7, 1.0, (1.0,), _BAR),
        _Arm(-1.7, -1.0, (1.0,), _BAR),
    ),
    "dividers": (
        _Arm(0, 0, (0.65,), _BAR),
        _Arm(1.7, 1.0, (1.15,), (0.12, 0.06)),
        _Arm(-1.7, -1.0, (1.15,), (0.12, 0.06)),
    ),
}


def catalogue(n: int, seed: int = 0) -> list[Shape]:
    """`n` different individuals: a hand, a tool, a fish, a leaf and a key in turn.

    Each has its kind in ``meta["kind"]``. A longer catalogue starts with the shorter one, and
    with seed 0, ``"hand-003"`` is ``hand(3)``.

    Examples
    --------
    >>> [shape.id for shape in catalogue(6)]
    ['hand-000', 'tool-000', 'fish-000', 'leaf-000', 'key-000', 'hand-001']
    """
    shapes = []
    for i, kind in enumerate(islice(cycle(DRAWINGS), whole_number("n", n, 0))):
        number = i // len(DRAWINGS)
        individual = seed * CATALOGUE_STRIDE + number
        shapes.append(generate(kind, individual, 0, POINTS, f"{kind}-{number:03}"))
    return shapes


def jointed(objects: int = 8, poses: int = 5, seed: int = 0) -> list[Shape]:
    """Hinged objects, each folded in several ways, for testing methods on articulation.

    The objects come in pairs of look-alikes that differ in their parts, so that an object in one
    pose is often closer to its look-alike in that pose than to itself in another.

    Parameters
    ----------
    objects
        How many of the 8 objects to draw.
    poses
        How many times to draw each. Its poses are spread over each hinge's whole range.
    seed
        Fixes the angles.

    Returns
    -------
    list of Shape
        Object by object, with the object's name in ``meta["label"]``.
    """
    if not 0 <= objects <= len(_JOINTED):
        raise ShapeError(f"there are {len(_JOINTED)} jointed objects, not {objects}")
    rng = np.random.default_rng(seed)
    shapes = []
    for name, arms in islice(_JOINTED.items(), objects):
        hinges = max(len(arm.lengths) for arm in arms)
        strata = rng.permuted(np.tile(np.arange(poses), (hinges, 1)), axis=1).T
        for i, (pivot, *folds) in enumerate(2 * (strata + rng.random(strata.shape)) / poses - 1):
            figure = Skeleton()
            for arm in arms:
                turns = [arm.heading + arm.swing * pivot, *(HINGE_SWING * fold for fold in folds)]
                tip = figure.limb(0, turns, arm.lengths, arm.radii)
                figure.disc(tip, arm.knob or arm.radii[-1])
            outline = rows_of(Path(figure.outline(POINTS)).even(POINTS))
            shapes.append(Shape(outline, id=f"{name}-{i}", meta={"kind": "jointed", "label": name}))
    return shapes


def decoys(n: int = 128) -> list[Shape]:
    """A fixed set of unrelated outlines, as varied as a general collection of silhouettes.

    It is the background of a p-value where there is no collection to serve as one. Each shape
    has its family in ``meta["kind"]``, and a longer set starts with the shorter one.
    """
    rng = np.random.default_rng(DECOY_SEED)
    drawings = FORMS | DRAWINGS
    shapes = []
    for i, kind in enumerate(islice(cycle(DECOY_KINDS), whole_number("n", n, 0))):
        outline = Path(drawings[kind](rng, rng, DECOY_POINTS)).even(DECOY_POINTS)
        outline *= np.exp(2j * np.pi * rng.random())
        shapes.append(Shape(rows_of(outline), id=f"decoy-{i:03}", meta={"kind": kind}))
    return shapes
