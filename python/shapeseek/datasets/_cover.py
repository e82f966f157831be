"""An outline partly hidden behind another object."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import ShapeError
from .._polyline import Curve, Path, curve_of, signed_area
from .._shape import Shape
from .._similarity import blocks
from ._curves import Seed, blob, redrawn

BLOB_POINTS = 128
BLOB_LUMPS = 6
BLOB_DEPTH = 0.2

# Points at which the outline is probed to size the blob.
PROBES = 512

# A blob is redrawn if it also walls off a bay of the outline, and so hides too much.
ATTEMPTS = 200


def cover(shape: Shape, share: tuple[float, float] = (0.2, 0.4), *, seed: Seed = 0) -> Shape:
    """The outer outline of a shape's union with a random blob, centred on its outline.

    Parameters
    ----------
    shape
        A closed outline. The part that still shows keeps its points.
    share
        The least and the most of the outline's length that is hidden.
    seed
        A number, or a NumPy generator to draw from.

    Raises
    ------
    ShapeError
        If the shape is open, or no blob hides a share in that range.
    """
    name = shape.id or "shape"
    least, most = share
    if not 0 < least < most < 1:
        raise ShapeError(f"share must be a range between 0 and 1, not {share}")
    if not shape.closed:
        raise ShapeError(f"{name}: an open curve has no interior to cover; use occlude")
    rng = np.random.default_rng(seed)
    curve = curve_of(shape)
    direction = 1 if signed_area(curve) > 0 else -1
    outline = Path(curve[::direction])
    probes = outline.even(PROBES)
    for _ in range(ATTEMPTS):
        centre = outline.at([rng.random()])
        form = blob(rng, BLOB_POINTS, lumps=BLOB_LUMPS, depth=BLOB_DEPTH)
        spokes = probes - centre
        reach = np.interp(np.angle(spokes), np.angle(form), np.abs(form), period=2 * np.pi)
        size = np.quantile(np.abs(spokes) / reach, rng.uniform(least, most))
        union, shown = _union(outline, Path(centre + size * form))
        if least <= 1 - shown <= most:
            return redrawn(shape, union[::direction], closed=True)
    raise ShapeError(f"{name}: no blob hides between {least:.0%} and {most:.0%} of the outline")


def _union(a: Path, b: Path) -> tuple[Curve, float]:
    """The outer boundary of two anticlockwise outlines, and the share of `a` that lies on it.

    Walks along one outline and changes to the other wherever it would go inside it (Weiler and
    Atherton 1977). The share is 0 if the outlines do not cross, or the walk does not close.
    """
    found = (_crossings(a, edges, b) for edges in blocks(len(a.shares) - 1, len(b.shares)))
    on_a, on_b, enters = map(np.concatenate, zip(*found, strict=True))
    if not enters.any():
        return a.vertices, 0.0

    # The union's boundary is one loop round the outside and one round each hole.
    outer, outer_area, outer_shown = a.vertices, 0.0, 0.0
    unvisited = set(np.flatnonzero(~enters).tolist())
    while unvisited:
        first = here = min(unvisited)
        runs, shown = [], 0.0
        while here in unvisited:
            unvisited.remove(here)
            for path, along, stops in ((a, on_a, enters), (b, on_b, ~enters)):
                # A crossing at this very place is the other side of a spur of no width.
                ahead = np.where(stops, (along - along[here] - 1e-12) % 1, np.inf)
                stop = int(ahead.argmin())
                length = (along[stop] - along[here]) % 1
                runs.append(path.run(along[here], length)[:-1])
                shown += length if path is a else 0.0
                here = stop
        loop = np.concatenate(runs)
        if here == first and (area := signed_area(loop)) > outer_area:
            outer, outer_area, outer_shown = loop, area, shown
    return outer, outer_shown


def _crossings(a: Path, edges: slice, b: Path) -> tuple[NDArray[Any], ...]:
    """Where some edges of `a` cross `b`, as shares of each, and whether `a` goes inside there."""
    ends = slice(edges.start, edges.stop + 1)
    vertices, shares = a.vertices[ends], a.shares[ends]
    # How far each vertex of one outline is to the left of each edge of the other.
    left_a = ((vertices[:, None] - b.vertices[:-1]) * np.diff(b.vertices).conj()).imag
    left_b = ((b.vertices - vertices[:-1, None]) * np.diff(vertices).conj()[:, None]).imag
    i, j = np.nonzero(np.diff(left_a > 0, axis=0) & np.diff(left_b > 0, axis=1))
    on_a = shares[i] + np.diff(shares)[i] * left_a[i, j] / (left_a[i, j] - left_a[i + 1, j])
    on_b = b.shares[j] + np.diff(b.shares)[j] * left_b[i, j] / (left_b[i, j] - left_b[i, j + 1])
    return on_a, on_b, left_a[i + 1, j] > 0
