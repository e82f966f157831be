"""Drawing outlines, and telling whether two are the same."""

import numpy as np
import shapely
from awkward import F


def drawn(points, size):
    """The mask, (rows, columns) in size, of the pixels whose centres are inside a polygon."""
    rows, columns = np.indices(size)
    return shapely.contains_xy(shapely.Polygon(points), columns, rows)


# The letter F in a picture, with its edges between pixels.
F_EDGES = 2 * F + 19.5
F_MASK = drawn(F_EDGES, (200, 140))


def area(shape):
    return shapely.Polygon(shape.points).area


def apart(shape, points):
    """How far a closed shape strays from a polygon, or the polygon from it."""
    rings = shapely.LinearRing(shape.points), shapely.LinearRing(points)
    return shapely.hausdorff_distance(*rings)


def put(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def lines(points, form="{x},{y}"):
    return "".join(form.format(x=x, y=y, i=i) + "\n" for i, (x, y) in enumerate(points.tolist()))
