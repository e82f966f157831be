"""Longitude and latitude as metres on a flat map of the neighbourhood."""

from collections.abc import Sequence
from math import atan2, cos, hypot, sin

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
    return bool(len(lon) and abs(lon.min() + 180) <= ON_SEAM and abs(lon.max() - 180) <= ON_SEAM)


def project(degrees: Points) -> Points:
    """Lambert's azimuthal equal-area projection about the outline's own centre (Snyder 1987)."""
    if not in_range(degrees):
        raise ShapeError("its coordinates are not longitude and latitude; pass lonlat=False")
    if len(degrees) < 2:
        return degrees
    radians = np.radians(_in_short_edges(degrees).T, order="C")
    (cos_lon, cos_lat), (sin_lon, sin_lat) = np.cos(radians), np.sin(radians)
    unit = np.array([cos_lat * cos_lon, cos_lat * sin_lon, sin_lat])
    before, after = unit[:, :-1], unit[:, 1:]
    # Weighted by length, so that the density of the points does not move the centre.
    x, y, z = ((after + before) @ np.sqrt(np.square(after - before).sum(axis=0))).tolist()
    lon0, lat0 = atan2(y, x), atan2(z, hypot(x, y))
    east = -sin(lon0), cos(lon0), 0
    north = -sin(lat0) * cos(lon0), -sin(lat0) * sin(lon0), cos(lat0)
    up = cos(lat0) * cos(lon0), cos(lat0) * sin(lon0), sin(lat0)
    local = np.array([east, north, up]) @ unit
    return np.asarray((local[:2] * (EARTH_RADIUS * np.sqrt(2 / (1 + local[2])))).T)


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
    if not (np.abs(ring[:, 0]) >= 180 - ON_SEAM).any():
        return []
    ring = ring if signed_area(ring) > 0 else ring[::-1]
    on_seam = np.abs(np.abs(ring[:, 0]) - 180) <= ON_SEAM
    ends = np.flatnonzero(on_seam & np.roll(on_seam, -1)) + 1
    if not len(ends):
        return []
    pieces = np.split(np.roll(ring, -ends[0], axis=0), ends[1:] - ends[0])
    return [piece for piece in pieces if len(piece) > 1]


def _in_short_edges(degrees: Points) -> Points:
    """The same path with longitude unwrapped, so that each edge goes the short way round."""
    if np.abs(degrees[1:] - degrees[:-1]).max() < LONGEST_EDGE / 2:
        return degrees
    lon, lat = np.unwrap(degrees[:, 0], period=360), degrees[:, 1]
    pieces = np.ceil(np.hypot(np.diff(lon), np.diff(lat)) / LONGEST_EDGE).clip(1)
    corners = np.r_[0, np.cumsum(pieces)]
    along = np.arange(corners[-1] + 1)
    return np.column_stack([np.interp(along, corners, lon), np.interp(along, corners, lat)])
