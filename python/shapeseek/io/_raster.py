"""From pixels to outlines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._foreground import foreground
from ._record import Options, Part


def picture_parts(pixels: NDArray[Any], options: Options) -> list[Part]:
    """The outer outline of each object in a picture."""
    import contourpy

    mask, doubt = foreground(pixels, options.backdrop)
    # Just under a half, so that pixels which touch at a corner are one object.
    lines: Any = contourpy.contour_generator(z=np.pad(mask, 1)).lines(0.5 - 1e-9)
    lines = [xy for xy in lines if xy[:-1, 0] @ xy[1:, 1] > xy[1:, 0] @ xy[:-1, 1]]  # not holes
    return [Part(np.round(line[:-1] - 1, 1), True, doubt=doubt) for line in lines]
