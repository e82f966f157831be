"""The points of one SVG element, and where it is placed. Paths are parsed by svgpathtools."""

import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ..._extras import require
from .._rings import ELLIPSE_POINTS, rounded
from .._text import quoted

FIGURES = ("path", "rect", "circle", "ellipse", "line", "polyline", "polygon")

# Points on a Bezier segment. A quarter circle is then within 0.06% of its radius.
CURVE_POINTS = 24

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_COMMANDS = dict.fromkeys(b"MmZzLlHhVvCcSsQqTtAa", " ")
_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_UNITS |= {"em": 16, "ex": 8}

Size = tuple[float, float]
Array = NDArray[np.float64]


def canvas_size(root: Element) -> Size:
    """Width and height in user units, or zeros if the drawing does not say."""
    try:
        box = _view_box(root)
        return (box[2], box[3]) if box else _lengths(root, "width", "height", (0, 0))
    except ValueError:
        return 0, 0


def placement(node: Element, use: Element | None, is_root: bool, canvas: Size) -> Array:
    """The matrix from an element's coordinates to its parent's."""
    paths = require("svgpathtools.parser", extra="formats")
    matrix: Array = paths.parse_transform(node.get("transform"), strict=True)
    if node.tag == "use" or (node.tag in ("svg", "symbol") and not is_root):
        matrix = matrix @ _scale_and_shift((1, 1), _lengths(node, "x", "y", canvas))
    box = _view_box(node) if node.tag in ("svg", "symbol") else None
    if box is None:
        return matrix
    sized = use if use is not None and use.get("width") else node
    port = np.array(_lengths(sized, "width", "height", canvas, "100%"))
    scales = port / box[2:]
    align = node.get("preserveAspectRatio", "xMidYMid")
    if is_root:  # keep its user units, but not proportions that it is never shown in
        return matrix @ _scale_and_shift(scales / scales[0] if "none" in align else (1, 1), (0, 0))
    if "none" not in align:
        scales[:] = scales.max() if "slice" in align else scales.min()
    shares = [0 if f"{axis}Min" in align else 1 if f"{axis}Max" in align else 0.5 for axis in "xY"]
    return matrix @ _scale_and_shift(scales, (port - scales * box[2:]) * shares - scales * box[:2])


def outlines(node: Element, canvas: Size) -> Iterator[tuple[Array, bool]]:
    """The element's subpaths, each with whether it is closed. What has no size is not drawn."""
    if node.tag == "path":
        yield from _subpaths(node.get("d", ""))
    elif node.tag == "line":
        ends = [_lengths(node, f"x{end}", f"y{end}", canvas) for end in "12"]
        if ends[0] != ends[1]:
            yield np.array(ends), False
    elif node.tag in ("polyline", "polygon"):
        numbers = _numbers(node.get("points", ""))
        if len(numbers) % 2:
            raise ValueError("it has an odd number of coordinates")
        if len(numbers) > 2:
            yield np.reshape(numbers, (-1, 2)), node.tag == "polygon" or numbers[:2] == numbers[-2:]
    else:
        radii = np.array(
            _lengths(node, *(("r", "r") if node.tag == "circle" else ("rx", "ry")), canvas)
        )
        if ("rx" in node.attrib) != ("ry" in node.attrib):
            radii[:] = radii.max()
        if node.tag == "rect":
            low = np.array(_lengths(node, "x", "y", canvas))
            high = low + _lengths(node, "width", "height", canvas)
        else:
            centre = np.array(_lengths(node, "cx", "cy", canvas))
            low, high = centre - radii, centre + radii
        if (high > low).all():
            yield rounded(low[0], low[1], high[0], high[1], radii), True


def _subpaths(data: str) -> Iterator[tuple[Array, bool]]:
    paths = require("svgpathtools", extra="formats")
    _check_numbers(data.translate(_COMMANDS))  # its parser skips what it does not know
    at = 0j
    for subpath in filter(str.strip, re.split("(?=[Mm])|(?<=[Zz])", data)):
        # A last step of no length tells where the next subpath starts from.
        text = f"{'' if subpath[0] in 'Mm' else 'm0 0 '}{subpath} l0 0"
        with warnings.catch_warnings(action="ignore"):  # of arcs with no radius, which are lines
            *segments, last = paths.parse_path(text, current_pos=at)
        at = last.end
        along = (point for segment in segments for point in (segment.start, *_between(segment)))
        path = np.array([*along, at], np.complex128)
        if extent := np.abs(path - path[0]).max():
            # Relative steps add up to the start only within rounding.
            closed = len(path) > 3 and abs(path[-1] - path[0]) <= 1e-9 * extent
            yield np.column_stack([path.real, path.imag]), bool(closed)


def _between(segment: Any) -> Any:
    """Points along a segment, without its ends."""
    kind = type(segment).__name__
    if kind == "Line":
        return ()
    count = 2 + int(ELLIPSE_POINTS * abs(segment.delta) / 360) if kind == "Arc" else CURVE_POINTS
    return segment.point(np.arange(1, count) / count)


def _numbers(text: str) -> list[float]:
    _check_numbers(text)
    return list(map(float, re.findall(_NUMBER, text)))


def _check_numbers(text: str) -> None:
    if rest := re.sub(rf"(?:{_NUMBER}|[\s,]++)++", " ", text).split():
        raise ValueError(f"{quoted(rest[0])} is not a number")


def _view_box(node: Element) -> list[float] | None:
    box = _numbers(node.get("viewBox", ""))
    if box and (len(box) != 4 or min(box[2:]) <= 0):
        raise ValueError("its viewBox is not a corner and a size")
    return box or None


def _lengths(node: Element, across: str, down: str, canvas: Size, default: str = "0") -> Size:
    def length(name: str, whole: float) -> float:
        text = node.get(name, "").replace("auto", "").strip() or default
        found = re.fullmatch(f"({_NUMBER})(%|{'|'.join(_UNITS)})", text)
        if found is None:
            raise ValueError(f"{name}={quoted(text)} is not a length")
        return float(found[1]) * (whole / 100 if found[2] == "%" else _UNITS[found[2]])

    if across == down:  # a radius is a share of the diagonal over the root of 2
        canvas = (float(np.hypot(*canvas) / np.sqrt(2)),) * 2
    return length(across, canvas[0]), length(down, canvas[1])


def _scale_and_shift(scales: Any, shift: Any) -> Array:
    return np.array([[scales[0], 0, shift[0]], [0, scales[1], shift[1]], [0, 0, 1]], dtype=float)
