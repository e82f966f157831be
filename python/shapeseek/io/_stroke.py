"""Following a thin stroke from end to end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import ShapeError

# A stroke is at least this many times as long as it is wide.
SLENDER = 4.0
# The share of a stroke that may lie off its longest path, as spurs do.
OFF_PATH = 0.25

_FORWARD = ((0, 1), (1, -1), (1, 0), (1, 1))


def centre_line(pixels: NDArray[Any], start: int, outline: NDArray[np.float64]) -> NDArray[Any]:
    """The longest path through the region that has this first pixel and outer outline."""
    from scipy import ndimage
    from scipy.sparse import csgraph, csr_array
    from scipy.spatial import KDTree

    row, column = divmod(start, pixels.shape[1])
    left, top = np.minimum(np.ceil(outline.min(axis=0)).astype(int), (column, row))
    right, bottom = np.ceil(outline.max(axis=0)).astype(int)
    box = np.pad(pixels[top:bottom, left:right] == pixels[row, column], 1)
    pieces, _ = ndimage.label(box, np.ones((3, 3)))
    stroke = pieces == pieces[row - top + 1, column - left + 1]

    cells = np.flatnonzero(stroke)
    xy = np.column_stack(np.divmod(cells, stroke.shape[1])[::-1])
    rim = np.argwhere(ndimage.binary_dilation(stroke) & ~stroke)[:, ::-1]
    depth = np.asarray(KDTree(rim).query(xy)[0])
    width = 2 * depth.max() - 1

    links = []
    for down, across in _FORWARD:
        others = cells + down * stroke.shape[1] + across
        linked = np.flatnonzero(stroke.ravel()[others])
        steps = np.full(len(linked), np.hypot(down, across))
        links.append((linked, np.searchsorted(cells, others[linked]), steps))
    a, b, steps = map(np.concatenate, zip(*links, strict=True))

    def search(costs: NDArray[Any], source: int) -> Any:
        graph = csr_array((costs, (a, b)), shape=(len(cells), len(cells)))
        found = csgraph.dijkstra(graph, directed=False, indices=[source], return_predecessors=True)
        return found[0][0], found[1][0]

    # The pixel farthest from any pixel is one end, and the pixel farthest from that is the other.
    one_end = int(search(steps, 0)[0].argmax())
    lengths = search(steps, one_end)[0]
    first, last = sorted((one_end, int(lengths.argmax())))
    if lengths.max() < SLENDER * width and width > 1:
        raise ShapeError("closed=False follows a thin stroke, but this is a filled shape")

    # Shallow pixels cost more, which keeps the path in the middle of a wide stroke.
    before = search(steps / (depth[a] * depth[b]), last)[1]
    path = [first]
    while path[-1] != last:
        path.append(before[path[-1]])
    if np.mean(KDTree(xy[path]).query(xy)[0] > width + 1) > OFF_PATH:
        raise ShapeError("closed=False follows a stroke, but this one branches or is a loop")
    return np.asarray(xy[path] + (left - 1, top - 1))
