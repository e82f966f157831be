"""From pixels to outlines."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._errors import ShapeError
from ._foreground import backdrop_colour, border, foreground, is_grey
from ._record import COMPARABLE, Aside, Options, Part
from ._stroke import centre_line

MAX_PIXELS = 250_000_000

# A piece is a speck if it is this small, in pixels, and under this share of the largest object.
SPECK_PIXELS = 9
SPECK_SHARE = 0.01

# Outlines, each after the first pixel of its region, and how many regions were left out.
Traced: TypeAlias = tuple[list[tuple[int, NDArray[np.float64]]], int]


def check_pixels(width: int, height: int) -> None:
    """Refuse an image over the limit, before any of it is unpacked."""
    if width * height > MAX_PIXELS:
        raise ShapeError(
            f"{width:,} x {height:,} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )


def picture_parts(pixels: NDArray[Any], options: Options) -> list[Part | Aside]:
    """The objects in a (rows, columns) or (rows, columns, channels) picture."""
    if pixels.dtype.kind not in "buif" or pixels.ndim not in (2, 3) or not pixels.size:
        raise ShapeError(f"an array of {pixels.dtype} {pixels.shape} is neither points nor pixels")
    check_pixels(pixels.shape[1], pixels.shape[0])
    if pixels.dtype == bool:
        pixels = pixels.view(np.uint8)
    if options.objects == "labels":
        return list(_label_parts(pixels, options))
    if pixels.dtype == np.uint8 and _may_be_plain(options):
        layers = np.ascontiguousarray(pixels).reshape(*pixels.shape[:2], -1)
        if traced := _core.trace_silhouette(layers, _wanted(options)):
            return _traced_parts(traced, options)
    mask, doubt = foreground(pixels, options.backdrop)
    return mask_parts(mask, options, doubt=doubt)


def png_parts(paths: Sequence[str], options: Options) -> list[list[Part | Aside]]:
    """The objects in each file that is a plain silhouette in PNG. Any other file gives none."""
    if not _may_be_plain(options):
        return [[] for _ in paths]
    found = _core.trace_pngs(paths, _wanted(options))
    return [_traced_parts(traced, options) if traced else [] for traced in found]


def mask_parts(
    mask: NDArray[np.bool_],
    options: Options,
    *,
    origin: tuple[float, float] | None = None,
    doubt: str | None = None,
) -> list[Part | Aside]:
    """The true regions of a mask whose first pixel is at `origin`."""
    if not mask.size:
        return []
    pixels = np.ascontiguousarray(mask).view(np.uint8)
    outlines, left_out = _core.trace_mask(pixels, _wanted(options))
    if options.closed is False:
        outlines = [(start, centre_line(pixels, start, points)) for start, points in outlines]
    if origin is not None:
        outlines = [(start, points + origin) for start, points in outlines]
    return _traced_parts((outlines, left_out), options, doubt)


def _may_be_plain(options: Options) -> bool:
    """Whether the options leave it to the core to find the objects of a plain silhouette."""
    return options.objects != "labels" and options.backdrop is None and options.closed is not False


def _wanted(options: Options) -> tuple[float, int, int | None]:
    """Which regions to trace: from what share of the largest or what size, and how many at most."""
    if options.objects == "largest":  # the runner-up too, if it is large enough to be warned of
        return COMPARABLE, MAX_PIXELS, 2
    return SPECK_SHARE, SPECK_PIXELS, None


def _traced_parts(traced: Traced, options: Options, doubt: str | None = None) -> list[Part | Aside]:
    """What the core has traced, as the parts of a record."""
    outlines, left_out = traced
    closed = options.closed is not False
    parts: list[Part | Aside] = [Part(points, closed, doubt=doubt) for _, points in outlines]
    if left_out and options.objects != "largest":
        parts.append(Aside(f"{left_out} specks of up to {SPECK_PIXELS} pixels"))
    return parts


def _label_parts(pixels: NDArray[Any], options: Options) -> list[Part]:
    """The largest region of each label, in the order of the labels."""
    if pixels.ndim == 3 and (pixels.shape[2] < 3 or is_grey(pixels[..., :3])):
        pixels = pixels[..., 0]
    labels, empty = _labels(pixels, options)
    # Only equality matters to the tracer, so a shift that wraps round makes the backdrop zero.
    codes = np.subtract(labels, np.int64(empty), dtype=np.uint32, casting="unsafe", order="C")
    starts, areas = _core.find_regions(codes)
    if not len(areas):
        raise ShapeError("the image is blank")
    values = labels[np.unravel_index(starts.astype(np.intp), labels.shape)]
    order = np.lexsort((-areas.astype(np.int64), values))
    values, starts, areas = values[order], starts[order], areas[order]
    same = values[1:] == values[:-1]
    first = np.r_[True, ~same]
    split = np.r_[same & (areas[1:] >= COMPARABLE * areas[:-1]), False]

    parts = []
    outlines = _core.trace_regions(codes, starts[first].tolist())
    found = zip(outlines, values[first].tolist(), split[first].tolist(), strict=True)
    for (start, outline), value, is_split in found:
        points = centre_line(codes, start, outline) if options.closed is False else outline
        label = f"{value:06x}" if pixels.ndim == 3 else value
        doubt = "a label is in several pieces, and the largest was taken" if is_split else None
        parts.append(Part(points, options.closed is not False, str(label), {"label": label}, doubt))
    return parts


def _labels(pixels: NDArray[Any], options: Options) -> tuple[NDArray[Any], int]:
    """A whole number for each pixel, and the number that is the backdrop."""
    if pixels.dtype.kind == "f" or pixels.itemsize == 8:
        with np.errstate(invalid="ignore"):
            whole = pixels.astype(np.int32)
        if (whole != pixels).any():
            raise ShapeError('objects="labels" needs pixels that are whole numbers, within 32 bits')
        pixels = whole
    given = None if options.backdrop is None else backdrop_colour(options.backdrop, pixels)
    if pixels.ndim == 2:
        return pixels, 0 if given is None else int(given)
    labels = _packed(pixels)
    if given is not None:
        return labels, int(_packed(given))
    colours, counts = np.unique(border(labels), return_counts=True)
    return labels, 0 if colours[0] == 0 else int(colours[counts.argmax()])


def _packed(colours: NDArray[Any]) -> NDArray[np.uint32]:
    """Colours as 0xRRGGBB."""
    red, green, blue = (colours[..., i].astype(np.uint32) for i in range(3))
    return np.asarray(red << 16 | green << 8 | blue)
