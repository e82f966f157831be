"""Sparse rows that stay short."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._similarity import blocks

Sparse: TypeAlias = "sparse.csr_array[Any, tuple[int, int]]"
Block: TypeAlias = "NDArray[Any] | Sparse"

# A dense product does this many multiplications in the time that a sparse one does one.
DENSE_ADVANTAGE = 40


def row_numbers(matrix: Sparse) -> NDArray[np.intp]:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def refilled(matrix: Sparse, values: NDArray[Any]) -> Sparse:
    """Other values in the places of the stored entries."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def longest_row(matrix: Block) -> int:
    """The most entries that any row stores."""
    if isinstance(matrix, np.ndarray):
        return int(matrix.shape[1])
    return int(np.diff(matrix.indptr).max(initial=0))


def padded(matrix: Sparse) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Each row's stored values, filled out with zeros, and a mask of those that were stored."""
    stored = np.arange(longest_row(matrix)) < np.diff(matrix.indptr)[:, None]
    values = np.zeros(stored.shape, matrix.dtype)
    values[stored] = matrix.data
    return values, stored


def strongest(block: Block, keep: int) -> Sparse:
    """Each row's `keep` largest positive entries.

    Entries that tie across the cut are all dropped, as any choice among them would depend on the
    order of the collection.
    """
    values = block if isinstance(block, np.ndarray) else padded(block)[0]
    surplus = values.shape[1] - keep
    cut = np.partition(values, surplus - 1)[:, surplus - 1 : surplus] if surplus > 0 else 0
    kept = np.flatnonzero(values > np.maximum(cut, 0))
    starts = np.searchsorted(kept, np.arange(len(values) + 1) * values.shape[1])
    offsets = np.arange(len(values)) * values.shape[1]
    columns = kept - np.repeat(offsets, np.diff(starts))
    if not isinstance(block, np.ndarray):
        columns = block.indices[columns + np.repeat(block.indptr[:-1], np.diff(starts))]
    entries = (values.ravel()[kept], columns.astype(np.int32), starts.astype(np.int32))
    return sparse.csr_array(entries, shape=block.shape)


def stacked(parts: Iterable[Sparse]) -> Sparse:
    """Blocks of rows as one matrix."""
    first, *rest = parts
    return sparse.vstack([first, *rest], format="csr") if rest else first


def settled(block: Block) -> Block:
    """Sums rounded to float32, so that those which differ only in their order of addition tie."""
    if isinstance(block, np.ndarray):
        return block.astype(np.float32)
    return refilled(block, block.data.astype(np.float32))


def work_per_row(left: Sparse, right: Sparse) -> NDArray[Any]:
    """How many multiplications each row of ``left @ right`` takes."""
    return refilled(left, np.diff(right.indptr)[left.indices]).sum(axis=1)


def product(left: Sparse, right: Sparse, keep: int) -> Sparse:
    """The `keep` strongest entries in each row of ``left @ right``, which is never held whole."""
    return stacked(strongest(settled(block), keep) for block in _product_blocks(left, right))


def _product_blocks(left: Sparse, right: Sparse) -> Iterator[Block]:
    left, right = (refilled(side, side.data.astype(np.float64)) for side in (left, right))
    count, width = left.shape[0], right.shape[1]
    work = work_per_row(left, right)
    if count * width**2 <= DENSE_ADVANTAGE * work.sum() and width**2 <= DENSE_ADVANTAGE * right.nnz:
        yield left.toarray() @ right.toarray()
    else:
        yield from (left[rows] @ right for rows in blocks(count, min(width, int(work.max()))))
