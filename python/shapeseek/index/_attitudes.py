"""How far apart two poses are: what keeps a shortlist right when a search may not resize or turn.

A signature ignores pose. An attitude is a shape's size, and some moments that turn with it.
"""

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._comparison import Freedom
from .._progress import thread_count
from ._derived import Table

# The order of the moment in each column of an attitude, and the columns' signs under conjugation.
ORDERS = np.repeat([0, 1, 2, 3, 4, 2, 3, 4], 2)
CONJUGATE = np.tile([1, -1], len(ORDERS) // 2)

# What a squared difference in log size, and in the moments, adds to a squared distance between
# unit signatures. Higher fills a shortlist with the right pose, and lower with the right shape.
SIZE_WEIGHT = 10.0
TURN_WEIGHT = 0.3


def pose_distances(
    table: Table,
    query: Table,
    freedom: Freedom,
    opposite_y: NDArray[np.bool_] | None,
    threads: int | None,
) -> NDArray[np.float32]:
    """How far each attitude of `table` is from a query's, in what `freedom` does not allow.

    `opposite_y` marks the rows whose y points the other way than the query's.
    """
    running = thread_count(threads), None
    weights = np.where(
        ORDERS == 0, SIZE_WEIGHT * (not freedom.scale), TURN_WEIGHT * (not freedom.rotation)
    ).tolist()

    def apart(attitude: Table) -> NDArray[np.float32]:
        flips = [attitude]
        if freedom.mirror and not freedom.rotation:
            flips.append(attitude * CONJUGATE * (-1) ** ORDERS)
        found = np.empty((len(flips), len(table)), np.float32)
        for flipped, row in zip(flips, found, strict=True):
            _core.attitude_distances(table, (flipped.tolist(), weights), row, running)
        return np.asarray(found.min(axis=0))

    distances = apart(query)
    if opposite_y is not None and opposite_y.any():
        np.copyto(distances, apart(query * CONJUGATE), where=opposite_y)
    return distances
