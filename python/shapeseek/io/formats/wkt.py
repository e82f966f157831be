"""Well-known text, through Shapely."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..._errors import ShapeError
from ..._extras import require
from .._record import Options, Part, Record
from .geojson import from_shapely, geometry_parts, is_geographic

_SRID = re.compile(r"\s*SRID=(\d+);", re.I)


def records(content: str, path: Path, options: Options) -> Iterator[Record]:
    """One record for each geometry. Each starts on a new line, and may run over several."""
    lines: list[str] = []
    depth = first = 0
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        if depth <= 0 and lines and not line.lstrip().startswith("("):
            yield record(" ".join(lines), options, f"line {first}")
            lines, depth = [], 0
        first = first if lines else number
        lines.append(line)
        depth += line.count("(") - line.count(")")
    if lines:
        yield record(" ".join(lines), options, f"line {first}")


def record(text: str, options: Options, where: str | None = None) -> Record:
    """The record of one geometry, which may have PostGIS's ``SRID=n;`` in front."""
    lonlat = options.lonlat
    if srid := _SRID.match(text):
        text = text[srid.end() :]
        lonlat = is_geographic(f"EPSG:{srid[1]}") if lonlat is None else lonlat
    return Record(partial(_parts, text, lonlat), y_down=False if srid else None, where=where)


def _parts(text: str, lonlat: bool | None) -> list[Part]:
    shapely = require("shapely", extra="formats")
    # GEOS parses by recursion, and stops at a NUL without a word.
    if "\0" in text or text.upper().count("COLLECTION") > 1000:
        raise ShapeError("it is not valid WKT")
    try:
        geometry = shapely.from_wkt(text)
    except (shapely.errors.ShapelyError, NotImplementedError) as error:
        raise ShapeError(f"it is not valid WKT ({str(error).strip()[:200]})") from None
    return geometry_parts(from_shapely(geometry), lonlat)
