"""The views that `whole` aligns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import choice
from ..io import Source, read_one
from ..methods._whole import VIEWS, Whole


class WholeView(NamedTuple):
    """One view of a closed outline.

    Attributes
    ----------
    points
        (64, 2): the outline as the view sees it, in the caller's coordinates.
    channels
        (64, 16): what is compared at each point, by L1 distance.
    margin
        (2,): the logarithm of the total turning at two scales. It is the same in every view.
    """

    points: NDArray[np.float64]
    channels: NDArray[np.float32]
    margin: NDArray[np.float64]


def whole_view(shape: Source, view: str = "plain") -> WholeView:
    """What `whole` sees of a shape in the view "plain", "core", "body" or "bends"."""
    outline = read_one(shape)
    Whole()._check([outline])
    points, channels, margin = _core.whole_view(outline, VIEWS.index(choice("view", view, VIEWS)))
    return WholeView(points, channels, np.array(margin))
