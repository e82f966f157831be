"""From scikit-learn's `X` to one shape a sample."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._errors import ShapeError
from .._shape import Shape
from ..io import read


def shapes_of(samples: Any, threads: int | None) -> list[Shape]:
    """A shape for each sample, in order. A folder, a glob or a data frame is read as a whole."""
    if getattr(samples, "shape", ())[1:] == (1,):  # one column, as ColumnTransformer passes it
        samples = np.asarray(samples)[:, 0]
    if isinstance(samples, np.ndarray) and samples.ndim == 2:
        raise ShapeError("X is a table of numbers, and must be a list with a shape in each item")
    if isinstance(samples, str) or hasattr(samples, "columns") or not isinstance(samples, Iterable):
        return read(samples, numbered=False, threads=threads)
    listed = list(samples)
    shapes = read(listed, numbered=False, threads=threads)
    if len(shapes) != len(listed):
        raise ShapeError(
            f"X has {len(listed):,} samples but gives {len(shapes):,} shapes: pass a list with one"
            " outline in each item, such as what read returns"
        )
    return shapes
