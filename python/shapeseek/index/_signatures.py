"""The distance between rows of signatures: each is that of `embed`, and then an attitude.

The signature ignores pose. The attitude, which is the size and some moments that turn with the
shape, is what keeps a shortlist right when a search may not resize or turn.
"""

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._comparison import Freedom
from .._progress import thread_count

# The order of the moment in each column of an attitude, and the columns' signs under conjugation.
ORDERS = np.repeat([0, 1, 2, 3, 4, 2, 3, 4], 2)
CONJUGATE = np.tile([1, -1], len(ORDERS) // 2)

# What a squared difference in log size, and in the moments, adds to a squared distance between
# signatures. Higher fills a shortlist with the right pose, and lower with the right shape.
SIZE_WEIGHT = 10.0
TURN_WEIGHT = 1.0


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
