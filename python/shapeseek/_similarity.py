"""A similarity matrix that has been checked, dense or sparse, read in blocks of rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ShapeError

if TYPE_CHECKING:
    from scipy.sparse import csr_array, sparray, spmatrix

MatrixLike: TypeAlias = "ArrayLike | sparray[Any, Any] | spmatrix[Any]"
Matrix: TypeAlias = "NDArray[Any] | csr_array[Any, tuple[int, int]]"

# Entries worked on at once: enough to hide the cost of a call, few enough to stay in cache.
BLOCK_ENTRIES = 1 << 18


def checked(similarity: MatrixLike, name: str = "similarity") -> Matrix:
    """`similarity` as a square, finite array or CSR array. A dense one is not copied."""
    from scipy import sparse

    try:
        matrix: Any = similarity if sparse.issparse(similarity) else np.asarray(similarity)
    except ValueError as error:
        raise ShapeError(f"{name} is not a matrix ({error})") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ShapeError(f"{name} must be a square matrix, but its shape is {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise ShapeError(f"{name} must hold real numbers, not {matrix.dtype}")
    if not isinstance(matrix, np.ndarray):
        matrix = sparse.csr_array(matrix, copy=True)
        matrix.sum_duplicates()
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if not np.isfinite([values.min(initial=0), values.max(initial=0)]).all():
        entries = sparse.coo_array(matrix)
        bad = np.isfinite(entries.data).argmin()
        raise ShapeError(
            f"{name} must be finite, but row {entries.row[bad]}, column {entries.col[bad]} "
            f"is {entries.data[bad]}"
        )
    square: Matrix = matrix
    return square


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows that each hold a bounded number of entries. There is always at least one."""
    step = max(1, BLOCK_ENTRIES // max(1, width))
    return (slice(start, min(start + step, rows)) for start in range(0, max(1, rows), step))
