"""Longitude and latitude as metres on a flat map of the neighbourhood."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._errors import ShapeError
from ._rings import signed_area

EARTH_RADIUS = 6_371_007.2  # of the sphere with the area of WGS 84, in metres

# An edge is straight in degrees, so curved on the map. One longer than this is drawn in pieces.
LONGEST_EDGE = 5.0
# Degrees within which a point is on the antimeridian, and within which two cut ends meet.
ON_SEAM = 1e-6
SEAM_GAP = 0.02

Points = NDArray[np.float64]


def in_range(points: Points) -> bool:
    """Whether these could be degrees. Some maps of the Pacific count longitude up to 360."""
    lon, lat = points.T
    return bool(((lon >= -180 - ON_SEAM) & (lon <= 360) & (np.abs(lat) <= 90 + ON_SEAM)).all())


def is_cut(outlines: Sequence[Points]) -> bool:
    """Whether a figure stops at the antimeridian on both sides, as only one in degrees would."""
    lon = np.concatenate(outlines)[:, 0]
    return bool(abs(lon.min() + 180) <= ON_SEAM and abs(lon.max() - 180) <= ON_SEAM)


def project(degrees: Points) -> Points:
    """Lambert's azimuthal equal-area projection about the outline's own centre (Snyder 1987)."""
    if not in_range(degrees):
        raise ShapeError("its coordinates are not longitude and latitude; pass lonlat=False")
    if len(degrees) < 2:
        return degrees
    lon, lat = np.radians(_in_short_edges(degrees)).T
    unit = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    # Weighted by length, so that the density of the points does not move the centre.
    x, y, z = np.linalg.norm(np.diff(unit, axis=0), axis=1) @ (unit[1:] + unit[:-1])
    lon0, lat0 = np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))
    up = np.array([np.cos(lat0) * np.cos(lon0), np.cos(lat0) * np.sin(lon0), np.sin(lat0)])
    east = np.array([-np.sin(lon0), np.cos(lon0), 0])
    stretch = EARTH_RADIUS * np.sqrt(2 / (1 + unit @ up))
    return np.asarray(stretch[:, None] * (unit @ np.array([east, np.cross(up, east)]).T))


def rejoin(rings: Sequence[Points]) -> list[Points]:
    """Undo the cut that maps make along the antimeridian (RFC 7946, section 3.1.9).

    With every ring anticlockwise and its edges along the cut taken out, each stretch of coast that
    ends on one side carries on at the same latitude on the other.
    """
    whole, coasts = [], []
    for ring in rings:
        if stretches := _stretches(ring):
            coasts += stretches
        else:
            whole.append(ring)
    while coasts:
        chain = [coasts.pop(0)]
        while True:
            lon, lat = chain[-1][-1]
            starts = np.array([coast[0] for coast in (chain[0], *coasts)])
            gaps = np.where(starts[:, 0] * lon < 0, np.abs(starts[:, 1] - lat), np.inf)
            nearest = int(gaps.argmin())
            if gaps[nearest] > SEAM_GAP:
                return list(rings)  # they only touch the line
            if nearest == 0:
                break
            chain.append(coasts.pop(nearest - 1))
        whole.append(np.concatenate([*chain, chain[0][:1]]))
    return whole


def _stretches(ring: Points) -> list[Points]:
    """The parts of a ring between its edges along the antimeridian, anticlockwise."""
    ring = ring if signed_area(ring) > 0 else ring[::-1]
    on_seam = np.abs(np.abs(ring[:, 0]) - 180) <= ON_SEAM
    ends = np.flatnonzero(on_seam & np.roll(on_seam, -1)) + 1
    if not len(ends):
        return []
    pieces = np.split(np.roll(ring, -ends[0], axis=0), ends[1:] - ends[0])
    return [piece for piece in pieces if len(piece) > 1]


def _in_short_edges(degrees: Points) -> Points:
    """The same path with longitude unwrapped, so that each edge goes the short way round."""
    lon, lat = np.unwrap(degrees[:, 0], period=360), degrees[:, 1]
    pieces = np.ceil(np.hypot(np.diff(lon), np.diff(lat)) / LONGEST_EDGE).clip(1)
    corners = np.r_[0, np.cumsum(pieces)]
    along = np.arange(corners[-1] + 1)
    return np.column_stack([np.interp(along, corners, lon), np.interp(along, corners, lat)])
