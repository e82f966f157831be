"""Shape contexts and inner distances."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import choice, of_kind
from ..io import Source, read_one
from ..methods import Global, Spectral

CONTEXTS = ("sc", "idsc", "mds")

# Checking a method's parameters takes a twentieth as long as describing a shape.
_named = cache(Global)


class ShapeContexts(NamedTuple):
    """From each point of an outline, where the others lie.

    Attributes
    ----------
    points
        (n, 2): the smoothed samples, in the caller's coordinates, running from +x toward +y.
    histograms
        (n, rings, angles), each of which sums to 1. Rings run outward. Angles start at the outward
        normal and pass the backward tangent, the inward normal and the forward tangent.
    """

    points: NDArray[np.float64]
    histograms: NDArray[np.float32]


class InnerDistances(NamedTuple):
    """The shortest paths between the points of an outline that stay inside it.

    Attributes
    ----------
    points
        (n, 2), as in `ShapeContexts`.
    distances
        (n, n), in the caller's units.
    unbent
        (n, 2): the bending-invariant form, whose straight distances best keep `distances`. It is
        centred on the shape, and lies along x.
    """

    points: NDArray[np.float64]
    distances: NDArray[np.float64]
    unbent: NDArray[np.float64]


def shape_contexts(
    shape: Source, method: Literal["sc", "idsc", "mds"] | Global | Spectral = "sc"
) -> ShapeContexts:
    """The shape contexts that `method` compares. A name stands for ``methods.Global(name)``.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> shape_contexts(datasets.hand(0), "idsc").histograms.shape
    (100, 5, 12)
    """
    outline = read_one(shape)
    if isinstance(method, Global | Spectral):
        chosen = method
    else:
        chosen = _named(choice("method", method, CONTEXTS))
    choice("descriptor", chosen.descriptor, CONTEXTS)
    chosen._check([outline])
    points, histograms = _core.point_descriptors(chosen, outline)
    return ShapeContexts(points, histograms.reshape(-1, chosen.rings, chosen.angles))


def inner_distances(shape: Source, method: Global | Spectral | None = None) -> InnerDistances:
    """The inner distances between the points that `method` picks, and their layout in the plane."""
    outline, method = read_one(shape), method or Global()
    of_kind("method", method, Global, Spectral)
    method._check([outline])
    return InnerDistances(*_core.inner_distances(method, outline))
