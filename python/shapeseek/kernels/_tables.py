"""The check on a matrix that is handed to a kernel."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import ShapeError
from ..methods._base import MAX_POINTS


def checked_table(name: str, values: ArrayLike, most: int = MAX_POINTS) -> NDArray[np.float64]:
    """A finite matrix of 1 to `most` rows and columns."""
    if hasattr(values, "toarray") and max(np.shape(values)) <= most:  # one of SciPy's sparse arrays
        values = values.toarray()
    try:
        table = np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ShapeError(f"{name} must be a matrix of numbers ({error})") from None
    if table.ndim != 2 or not all(0 < side <= most for side in table.shape):
        raise ShapeError(f"{name} must be a matrix of 1 to {most:,} a side, not {table.shape}")
    if not np.isfinite(table).all():
        raise ShapeError(f"{name} must be finite")
    return table
