"""Turning angles and distances across the shape."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import of_kind
from .._comparison import Freedom
from ..io import Source, read_one
from ..methods import SmithWaterman


class LocalFeatures(NamedTuple):
    """Chen, Feris and Turk's description of an outline.

    Attributes
    ----------
    points
        (n, 2): the smoothed samples, in the caller's coordinates, running from +x toward +y.
    turning
        (n,): the turning angle in radians, positive where the outline is convex.
    across
        (n, rays): the distance across the shape, in units of the geometric mean of its length and
        its root-mean-square radius, over 9.5. An open curve has no columns.
    """

    points: NDArray[np.float64]
    turning: NDArray[np.float32]
    across: NDArray[np.float32]


def local_features(shape: Source, method: SmithWaterman | None = None) -> LocalFeatures:
    """The points that `method` picks on a shape, and its features there."""
    outline, method = read_one(shape), method or SmithWaterman()
    of_kind("method", method, SmithWaterman)
    points, features = _core.local_features(method, outline)
    return LocalFeatures(points, features[:, 0], features[:, 1 : 1 + method.rays * outline.closed])


def local_similarities(
    a: Source,
    b: Source,
    method: SmithWaterman | None = None,
    *,
    mirror: bool = True,
    rotation: bool = True,
) -> NDArray[np.float32]:
    """The paper's f between each point of `a`, flipped if that aligns better, and each of `b`.

    This is the matrix that `kernels.smith_waterman` takes.
    """
    first, second, method = read_one(a), read_one(b), method or SmithWaterman()
    of_kind("method", method, SmithWaterman)
    method._check([first, second])
    return _core.local_similarities(method, first, second, Freedom.checked(mirror, rotation, True))
