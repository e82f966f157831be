"""GeoJSON (RFC 7946), and anything in memory that has its form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..._errors import ShapeError
from ..._extras import require
from .. import _globe
from .._record import NoOutlines, Options, Part, Record
from .._rings import as_points
from .._text import quoted
from ._json import member

_TYPES = re.compile(r"Feature(Collection)?|GeometryCollection|(Multi)?(Point|LineString|Polygon)")

# EPSG keeps the codes from 4000 to 4999 for systems in degrees; the others came later.
_GEOGRAPHIC = re.compile(r"CRS:?84|EPSG\D+(\d\.\d\D+)?(4[0-3]\d\d|4[67]\d\d|6318|6668|7844)$", re.I)


def accepts(content: Any) -> bool:
    """Whether parsed JSON is GeoJSON, or a bare list of its features."""
    first = content[0] if isinstance(content, list) and content else content
    return isinstance(first, Mapping) and _TYPES.fullmatch(str(first.get("type"))) is not None


def records(content: Any, path: Path, options: Options) -> Iterator[Record]:
    """One record for each feature. Coordinates are degrees unless the file shows otherwise."""
    if not accepts(content):
        raise ShapeError('it is not GeoJSON: it has no known "type"')
    features = _features(content)
    lonlat, y_down = options.lonlat, None
    if isinstance(content, Mapping) and "crs" in content:
        if content["crs"] is not None:
            y_down = False
        if lonlat is None:
            lonlat = y_down is False and is_geographic(
                member(member(content["crs"], "properties"), "name", optional=True)
            )
    elif any("objectType" in _properties(feature) for feature in features):
        y_down = True  # QuPath saves the pixels of a slide in this format
    elif lonlat is None:
        lonlat = all(map(_could_be_degrees, features))
        # A file is a map, even a projected one. A dict may come from any polygon, such as a mask's.
        y_down = False if path.name else None
    return _records(features, bool(lonlat), y_down)


def object_records(source: Any, options: Options) -> Iterator[Record]:
    """The records of an object with `__geo_interface__`, which is flat unless its `crs` says."""
    crs = getattr(source, "crs", None)
    lonlat = getattr(crs, "is_geographic", None) if options.lonlat is None else options.lonlat
    is_shapely = type(source).__module__.startswith("shapely.")
    content = from_shapely(source) if is_shapely else source.__geo_interface__
    return _records(_features(content), lonlat, None if crs is None else False)


def from_shapely(geometry: Any) -> dict[str, Any]:
    """Its outlines as GeoJSON, in arrays: `__geo_interface__` makes a tuple of every point."""
    shapely = require("shapely", extra="formats")
    if isinstance(geometry, shapely.Polygon):
        ring = shapely.get_coordinates(geometry.exterior)
        return {"type": "Polygon", "coordinates": [ring] if len(ring) else []}
    if hasattr(geometry, "geoms"):
        return {"type": "GeometryCollection", "geometries": list(map(from_shapely, geometry.geoms))}
    return {"type": geometry.geom_type, "coordinates": shapely.get_coordinates(geometry)}


def is_geographic(name: object) -> bool:
    """Whether the name of a reference system is that of one in degrees."""
    return _GEOGRAPHIC.search(str(name)) is not None


def geometry_parts(geometry: Any, lonlat: bool | None) -> list[Part]:
    """The outer rings and lines. With `lonlat` unknown, only a cut at 180 degrees shows degrees."""
    parts = list(_outlines(geometry))
    if not parts:
        raise NoOutlines("it has no polygon or line")
    outlines = [np.asarray(part.points) for part in parts]
    if lonlat is None:
        lonlat = _globe.is_cut(outlines) and all(map(_globe.in_range, outlines))
    if not lonlat:
        return parts
    rings = _globe.rejoin([xy for xy, part in zip(outlines, parts, strict=True) if part.closed])
    lines = [xy for xy, part in zip(outlines, parts, strict=True) if not part.closed]
    return [
        *(Part(_globe.project(ring), True, on_map=True) for ring in rings),
        *(Part(_globe.project(line), False, on_map=True) for line in lines),
    ]


def _features(content: Any) -> Sequence[Any]:
    if isinstance(content, list):
        return content
    is_collection = member(content, "type") == "FeatureCollection"
    return list(member(content, "features", "a list")) if is_collection else [content]


def _properties(feature: Any) -> Mapping[str, Any]:
    properties = feature.get("properties") if isinstance(feature, Mapping) else None
    return properties if isinstance(properties, Mapping) else {}


def _records(features: Sequence[Any], lonlat: bool | None, y_down: bool | None) -> Iterator[Record]:
    for number, feature in enumerate(features, 1):
        members = feature if isinstance(feature, Mapping) else {}
        yield Record(
            partial(_feature_parts, feature, lonlat),
            id=None if members.get("id") is None else str(members["id"]),
            meta=_properties(feature),
            y_down=members.get("y_down", y_down),
            where=f"feature {number}" if len(features) > 1 else None,
        )


def _feature_parts(feature: Any, lonlat: bool | None) -> list[Part]:
    parts = geometry_parts(feature, lonlat)
    # Our own features say which they are, since an open curve may end where it began.
    if isinstance(closed := feature.get("closed"), bool) and "y_down" in feature:
        end = -1 if closed else None
        return [part._replace(points=as_points(part.points)[:end], closed=closed) for part in parts]
    return parts


def _could_be_degrees(feature: Any) -> bool:
    try:
        return all(_globe.in_range(as_points(part.points)) for part in _outlines(feature))
    except (ShapeError, KeyError):
        return True  # its damage is reported when its turn comes


def _outlines(geometry: Any) -> Iterator[Part]:
    if geometry is None:
        return
    kind = member(geometry, "type", "text")
    if kind == "Feature":
        yield from _outlines(geometry["geometry"])
    elif kind == "GeometryCollection":
        for inner in member(geometry, "geometries", "a list"):
            yield from _outlines(inner)
    elif kind in ("MultiPolygon", "MultiLineString"):
        for inner in member(geometry, "coordinates", "a list"):
            yield from _outlines({"type": kind.removeprefix("Multi"), "coordinates": inner})
    elif kind == "Polygon":
        for ring in member(geometry, "coordinates", "a list")[:1]:
            yield Part(as_points(ring), True)
    elif kind in ("LineString", "LinearRing"):
        if len(line := as_points(geometry["coordinates"])):
            yield Part(line, line[0].tolist() == line[-1].tolist())
    elif kind not in ("Point", "MultiPoint"):
        raise ShapeError(f"{quoted(kind)} is not a type of geometry")
