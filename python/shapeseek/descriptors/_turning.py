"""Turning angles at several reaches."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import of_kind
from ..io import Source, read_one
from ..methods import Partial


class TurningFeatures(NamedTuple):
    """What `partial` sees of an outline. Its only unit is the step between the points.

    Attributes
    ----------
    points
        (n, 2): each the mean of its own stretch of the outline, in the caller's coordinates. The
        shape itself fixes their start and direction.
    turning
        (n, 4): the angle in radians between the chords to the points 1, 2, 4 and 8 steps behind
        and ahead.
    weights
        (n,): what each point counts for, least on straight runs. They sum to 1.
    """

    points: NDArray[np.float64]
    turning: NDArray[np.float32]
    weights: NDArray[np.float32]


def turning_features(shape: Source, method: Partial | None = None) -> TurningFeatures:
    """The points that `method` takes from a shape, and its turning angles there."""
    outline, method = read_one(shape), method or Partial()
    of_kind("method", method, Partial)
    points, features, weights = _core.turning_features(outline, method._points)
    return TurningFeatures(points, features[:, :-1], np.asarray(weights, np.float32))
