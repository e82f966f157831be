"""ImageJ's .roi files and zipped sets of them, through roifile."""

import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._arguments import fits_in_memory
from ..._errors import ShapeError
from ..._extras import require
from .._files import is_hidden
from .._record import NoOutlines, Options, Part, Record, failing
from .._rings import as_points, rounded, steps, without_holes

_LINES = ("LINE", "POLYLINE", "FREELINE", "ANGLE")
_SPLINE_POINTS = 16  # for each control point


def records(content: Path, path: Path, options: Options) -> Iterator[Record]:
    """One record for each ROI."""
    if path.suffix.lower() == ".roi":
        yield _record(content.read_bytes, None)
        return
    with zipfile.ZipFile(content) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        rois = {member for member in members if _is_roi(member.filename)}
        if not rois:
            raise NoOutlines("it is an archive with no ImageJ ROIs")
        size = sum(member.file_size for member in rois)
        fits_in_memory("unpacking it", size, "unpack it to a folder and read a part at a time")
        for member in members:
            if member in rois:
                yield _record(partial(archive.read, member), member.filename)
            else:
                yield failing(NoOutlines("it is not an ROI"), member.filename)


def _is_roi(name: str) -> bool:
    return name.lower().endswith(".roi") and not any(map(is_hidden, PurePosixPath(name).parts))


def _record(load: Callable[[], bytes], member: str | None) -> Record:
    roifile = require("roifile", extra="formats")
    try:
        roi = roifile.ImagejRoi.frombytes(load())
    except Exception as error:  # from unzipping or unpacking; the set's other ROIs may be sound
        return failing(error, member)
    places = {
        "position": roi.position,
        "channel": roi.c_position,
        "slice": roi.z_position,
        "frame": roi.t_position,
        "group": roi.group,
    }
    return Record(
        partial(_parts, roi),
        id=roi.name or (member and PurePosixPath(member).stem),
        meta={key: value for key, value in places.items() if value} | roi.properties,
        y_down=True,
        where=member,
    )


def _parts(roi: Any) -> list[Part]:
    kind = roi.roitype.name
    if kind in ("POINT", "NOROI") or roi.subtype.name in ("TEXT", "IMAGE"):
        raise NoOutlines("it marks points, text or an image")
    if roi.composite:
        rings = [as_points(ring) for ring in roi.coordinates(multi=True)]
        return [Part(ring, True) for ring in without_holes(rings)]
    if kind in ("RECT", "OVAL"):
        box = (roi.left, roi.top, roi.right, roi.bottom)
        if roi.subpixelrect:
            box = (roi.xd, roi.yd, roi.xd + roi.widthd, roi.yd + roi.heightd)
        return [
            Part(rounded(*box, np.inf if kind == "OVAL" else roi.rounded_rect_arc_size / 2), True)
        ]
    points, closed = as_points(roi.coordinates()), kind not in _LINES
    if not len(points):
        raise ShapeError("it has no points")
    if type(roi.options).SPLINE_FIT in roi.options:
        points = _spline(points, closed)
    return [Part(points, closed)]


def _spline(controls: NDArray[np.float64], closed: bool) -> NDArray[np.float64]:
    """The curve through a fitted ROI's stored points, with knots a root of the distance apart."""
    from scipy.interpolate import CubicSpline

    if closed:
        controls = np.concatenate([controls, controls[:1]])
    controls = controls[np.r_[True, steps(controls) > 0]]
    knots = np.r_[0, np.cumsum(np.sqrt(steps(controls)))]
    spline = CubicSpline(knots, controls, bc_type="periodic" if closed else "natural")
    return np.asarray(spline(np.linspace(0, knots[-1], _SPLINE_POINTS * len(knots))))
