"""What the first stage of a search knows of a shape: its signature, then its attitude.

The signature ignores pose. The attitude, which is the size and some moments that turn with the
shape, is what keeps a shortlist right when a search may not resize or turn.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._comparison import Freedom
from .._executor import Work
from .._progress import thread_count
from .._shape import Shape

# Stored signatures of any other version are rebuilt. The second number is the attitude's.
VERSION = "0.1"

# The order of the moment in each column of an attitude, and the columns' signs under conjugation.
ORDERS = np.repeat([0, 1, 2, 3, 4, 2, 3, 4], 2)
CONJUGATE = np.tile([1, -1], len(ORDERS) // 2)

# What a squared difference in log size, and in the moments, adds to a squared distance between
# signatures. Higher fills a shortlist with the right pose, and lower with the right shape.
SIZE_WEIGHT = 10.0
TURN_WEIGHT = 1.0

# A block of shapes ends at whichever comes first. It is a task for an executor.
SHAPES_A_BLOCK = 512
POINTS_A_BLOCK = 250_000


def blocks(shapes: Iterable[Shape]) -> Iterator[list[Shape]]:
    block: list[Shape] = []
    points = 0
    for shape in shapes:
        block.append(shape)
        points += len(shape.points)
        if len(block) == SHAPES_A_BLOCK or points >= POINTS_A_BLOCK:
            yield block
            block, points = [], 0
    if block:
        yield block


def sign(shapes: Sequence[Shape], threads: int | None) -> NDArray[np.float32]:
    """A row for each shape. That of an open curve, which has no signature, is NaN."""
    closed = [shape for shape in shapes if shape.closed]
    attitudes = _core.attitudes(closed, (thread_count(threads), None))
    known = np.hstack([np.hypot(attitudes[:, 2::2], attitudes[:, 3::2]), attitudes])
    rows = np.full((len(shapes), known.shape[1]), np.nan, np.float32)
    rows[[shape.closed for shape in shapes]] = known
    return rows


def sign_each(parts: Iterable[list[Shape]], work: Work) -> Iterator[NDArray[np.float32]]:
    # Metadata may not pickle, and a worker has no use for it.
    bare = (p if work.executor is None else [s.renamed(s.id, {}) for s in p] for p in parts)
    return work.each(sign, ((part, work.task_threads) for part in bare))


def distances(
    table: NDArray[np.float32],
    query: NDArray[np.float32],
    freedom: Freedom,
    opposite_y: NDArray[np.bool_] | None,
    threads: int | None,
    out: NDArray[np.float32],
) -> None:
    """Write how far each row of `table` is from a query, for a search with this freedom.

    `opposite_y` marks the rows whose y points the other way than the query's.
    """
    running = thread_count(threads), None
    width = len(query) - len(ORDERS)
    _core.signature_distances(table, (0, query[:width].tolist(), [1.0] * width), out, running)
    if freedom.rotation and freedom.scale:
        return
    weights = np.where(
        ORDERS == 0, SIZE_WEIGHT * (not freedom.scale), TURN_WEIGHT * (not freedom.rotation)
    ).tolist()

    def apart(attitude: NDArray[np.float32]) -> NDArray[np.float32]:
        flips = [attitude]
        if freedom.mirror and not freedom.rotation:
            flips.append(attitude * CONJUGATE * (-1) ** ORDERS)
        found = np.empty((len(flips), len(table)), np.float32)
        for flipped, row in zip(flips, found, strict=True):
            _core.signature_distances(table, (width, flipped.tolist(), weights), row, running)
        return np.asarray(found.min(axis=0))

    extra = apart(query[width:])
    if opposite_y is not None and opposite_y.any():
        np.copyto(extra, apart(query[width:] * CONJUGATE), where=opposite_y)
    out += extra
