"""Telling the object in a picture from its backdrop.

The backdrop is what lies along the border. A picture of two values is split between them. In any
other, each pixel's distance from the backdrop's colour is cut at a level that suits what is there:
halfway for a silhouette with soft edges, and just above the noise for a textured object.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core import CLEAR_BORDER, MOST_BORDER, SLIGHT_PIECE, find_backdrop
from .._errors import ShapeError
from ._record import Backdrop

# The backdrop's noise reaches this many times its median deviation (5.4 sigma, if normal).
NOISE_REACH = 8.0
# How far blur and ringing reach from an edge, in pixels: a JPEG's block of colour, and a little.
HALO = 20
# A faint area with no more values than this is flat colour, or labels, and not ringing.
FLAT_VALUES = 3
# Statistics of a large picture come from one pixel in this many, each way.
STRIDE, LARGE = 4, 256 * 256
# An opaque rectangle that covers this share of a picture may be a backdrop, not an object.
CARD = 0.8
# A line round a picture is a frame if it is no thicker than this share of it. More would mistake
# a plate with a hole, closely cropped, for a sheet with an object on it.
FRAME = 0.015
# Differences under this share of the object's contrast are faint.
FAINT = 0.15


class Foreground(NamedTuple):
    """Where the objects are, and a word for the user if that was a close call."""

    mask: NDArray[np.bool_]
    doubt: str | None = None


def foreground(pixels: NDArray[Any], backdrop: Backdrop | None) -> Foreground:
    """Separate the objects of a (rows, columns) or (rows, columns, channels) picture."""
    found = _separated(pixels, backdrop)
    return found if backdrop is not None else _in_frame(found.mask) or found


def _in_frame(mask: NDArray[np.bool_]) -> Foreground | None:
    """The objects within a thin line round the picture, which has been taken for the backdrop."""
    depth = max(2, round(FRAME * min(mask.shape)))
    if 4 * depth > min(mask.shape) or not mask[depth, depth] or border(mask).any():
        return None
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if not (border(mask[box]).all() and border(mask[depth:-depth, depth:-depth]).all()):
        return None
    within = np.zeros_like(mask)
    within[box] = ~mask[box]
    if np.count_nonzero(within) < SLIGHT_PIECE * within.size:
        return None
    doubt = "the line round the picture was taken for a frame; backdrop= says that it is not"
    return Foreground(within, doubt)


def _separated(pixels: NDArray[Any], backdrop: Backdrop | None) -> Foreground:
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4):
        alpha, pixels = pixels[..., -1], pixels[..., :-1]
        opaque = alpha > alpha.max() / 2
        if not opaque.any():
            raise ShapeError("the image is blank")
        if backdrop is not None:
            return Foreground(opaque & foreground(pixels, backdrop).mask)
        if not opaque.all():
            return _on_card(pixels, opaque) or Foreground(opaque)
    if pixels.ndim == 3 and is_grey(pixels):
        pixels = np.ascontiguousarray(pixels[..., 0])

    low, high = pixels.min(), pixels.max()
    if not (np.isfinite(low) and np.isfinite(high)):
        raise ShapeError("the image holds NaN or infinity")
    if low == high:
        raise ShapeError("the image is blank")
    if backdrop is not None:
        return Foreground(_apart_from(pixels, backdrop_colour(backdrop, pixels)))
    if pixels.ndim == 2 and is_two_valued(pixels, low, high):
        return _choose_side(pixels == high)
    colour, doubt = _border_colour(pixels)
    return Foreground(_apart_from(pixels, colour), doubt)


def _choose_side(light: NDArray[np.bool_]) -> Foreground:
    """Decide whether the light or the dark pixels of a two-tone picture are the object."""
    backdrop = find_backdrop(np.ascontiguousarray(light).view(np.uint8))
    if backdrop is not None:
        return Foreground(~light if backdrop else light)
    doubt = 'object and backdrop both run along the border; backdrop="dark" or "light" says which'
    return Foreground(~light if border(light).mean() >= MOST_BORDER else light, doubt)


def border(pixels: NDArray[Any]) -> NDArray[Any]:
    """The pixels along the four sides."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def is_two_valued(pixels: NDArray[Any], low: Any, high: Any) -> bool:
    """Whether no pixel lies between the lowest value and the highest."""
    if pixels.dtype.kind != "f" and int(high) - int(low) == 1:
        return True
    return all(
        np.count_nonzero(part == low) + np.count_nonzero(part == high) == part.size
        for part in (pixels[::16], pixels)  # a glance settles most pictures with soft edges
    )


def is_grey(pixels: NDArray[Any]) -> bool:
    """Whether all channels are the same."""
    return all(
        (part[..., i] == part[..., 0]).all()
        for part in (pixels[::16, ::16], pixels)  # a glance settles most pictures in colour
        for i in range(1, pixels.shape[2])
    )


def _on_card(pixels: NDArray[Any], opaque: NDArray[np.bool_]) -> Foreground | None:
    """The objects on an opaque backdrop that has clear corners or margins, as screenshots do."""
    count = np.count_nonzero(opaque)
    if count < CARD * opaque.size:
        return None
    box = np.count_nonzero(opaque.any(axis=0)) * np.count_nonzero(opaque.any(axis=1))
    rim = pixels[_rim(opaque)]
    if count < (1 - SLIGHT_PIECE) * box or (rim != rim[0]).any():
        return None
    filled = np.where(opaque[..., None], pixels, rim[0])
    return foreground(filled, None) if (filled != rim[0]).any() else None


def _rim(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The pixels of a mask that have a side on something else."""
    rim = mask.copy()
    rim[1:-1, 1:-1] &= ~(mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:])
    return rim


def backdrop_colour(backdrop: Backdrop, pixels: NDArray[Any]) -> NDArray[np.float64]:
    """The pixel value that the `backdrop` option stands for."""
    if isinstance(backdrop, str) and backdrop in ("dark", "light"):
        light = _light(pixels)
        return _median(pixels[light if backdrop == "light" else ~light])
    try:
        if isinstance(backdrop, str):
            from PIL import ImageColor

            backdrop = ImageColor.getrgb(backdrop)[:3]
        colour = np.asarray(backdrop, dtype=np.float64)
        return colour.mean() if pixels.ndim == 2 else np.broadcast_to(colour, pixels.shape[2:])
    except (TypeError, ValueError):
        raise ShapeError(
            f'backdrop must be "dark", "light", a pixel value or a colour, not {backdrop!r}'
        ) from None


def _border_colour(pixels: NDArray[Any]) -> tuple[NDArray[np.float64], str | None]:
    edge = border(pixels)
    colour = _median(edge)
    span = float(pixels.max()) - float(pixels.min())
    if np.mean(_distance(edge[None], colour) <= FAINT * span) >= CLEAR_BORDER:
        return colour, None
    # The object takes up much of the border. If one colour has all the corners, start from that.
    corners = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
    if (corners == corners[0]).all():
        colour = corners[0].astype(np.float64)
    unlike = _apart_from(pixels, colour)
    if not unlike.any():
        return colour, None
    other = _median(pixels[unlike])
    mask, doubt = _choose_side(unlike if other.sum() > colour.sum() else ~unlike)
    return _median(pixels[~mask]), doubt


def _apart_from(pixels: NDArray[Any], colour: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The pixels that are object, on a backdrop of `colour`."""
    distance = _distance(pixels, colour)
    if not distance.any():
        raise ShapeError("the image is blank")
    sample, step = _sample(distance)
    split, noise = _levels(sample, border(distance))
    objects = sample[sample > split]
    if len(objects) in (0, sample.size):
        raise ShapeError("nothing in the image stands out from the backdrop")
    low, level, high = np.percentile(objects, [10, 50, 90])
    loose = distance > noise

    faint = (sample > noise) & (sample <= split)
    if (faint & ~_rim(faint)).any() and len(np.unique(sample[faint])) <= FLAT_VALUES:
        return loose
    near = _grown(_any_in_blocks(distance > split, step), HALO // step)
    beyond_halo = faint & ~near
    has_faint_parts = np.count_nonzero(beyond_halo) > SLIGHT_PIECE * len(objects)
    if high - low <= 2 * FAINT * level and not has_faint_parts:
        return distance > float(level) / 2

    # Textured. If its rim is faint, that is ringing or blur: cut at half of its faintest parts.
    if np.median(distance[_rim(loose)]) >= FAINT * level:
        return loose
    clear = sample > FAINT * level
    body = sample[(clear & ~_rim(clear)) | (sample > split) | (beyond_halo & has_faint_parts)]
    return distance > max(noise, float(np.percentile(body, 5)) / 2)


def _levels(sample: NDArray[np.float32], edge: NDArray[Any]) -> tuple[float, float]:
    """The distance from which a pixel is surely object, and that which noise stays under."""
    split = _otsu(sample)
    quiet = edge[edge <= split]
    reach = NOISE_REACH * float(np.median(quiet)) if len(quiet) else split
    # Around a small object, Otsu's cut falls within the noise.
    split = max(split, min(reach / 2, float(sample.max()) / 2))
    return split, min(reach, split)


def _sample(distance: NDArray[Any]) -> tuple[NDArray[np.float32], int]:
    """Enough pixels for statistics, and the step between them. A small object needs them all."""
    sample = distance[::STRIDE, ::STRIDE]
    if distance.size > LARGE and np.count_nonzero(sample > distance.max() / 2) > 256:
        return sample.astype(np.float32), STRIDE
    return distance.astype(np.float32, copy=False), 1


def _any_in_blocks(mask: NDArray[np.bool_], step: int) -> NDArray[np.bool_]:
    for _ in range(2):
        blocks = mask[::step].copy()
        for offset in range(1, step):
            rows = mask[offset::step]
            blocks[: len(rows)] |= rows
        mask = blocks.T
    return mask


def _grown(mask: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    """The pixels within `reach` of a mask along both axes, in steps that double."""
    grown = np.array(mask, order="C")
    for view in (grown, grown.T):
        done = 0
        while step := min(done + 1, reach - done):
            view[step:] |= view[:-step]
            view[:-step] |= view[step:]
            done += step
    return grown


def _distance(pixels: NDArray[Any], colour: NDArray[np.float64]) -> NDArray[Any]:
    """Each pixel's largest difference from `colour` in any channel. Bytes stay bytes, for speed."""
    values = np.ravel(colour).tolist()
    in_bytes = pixels.dtype == np.uint8 and all(v % 1 == 0 and 0 <= v < 256 for v in values)
    distance = np.zeros(pixels.shape[:2], np.uint8 if in_bytes else np.float32)
    for plane, value in zip(np.atleast_3d(pixels).transpose(2, 0, 1), values, strict=True):
        plane = np.ascontiguousarray(plane, distance.dtype)
        row = np.full(plane.shape[1], value, plane.dtype)  # NumPy is slower against a scalar
        np.maximum(distance, np.maximum(plane, row) - np.minimum(plane, row), out=distance)
    return distance


def _light(pixels: NDArray[Any]) -> NDArray[np.bool_]:
    grey = pixels.astype(np.float32) if pixels.ndim == 2 else pixels.mean(axis=2, dtype=np.float32)
    return np.asarray(grey > _otsu(grey))


def _median(pixels: NDArray[Any]) -> NDArray[np.float64]:
    if not len(pixels):
        raise ShapeError("the image is blank")
    middle = (len(pixels) - 1) // 2
    return np.asarray(np.partition(pixels.astype(np.float32), middle, axis=0)[middle], float)


def _otsu(values: NDArray[np.float32]) -> float:
    """The cut that maximises the variance between the two sides (Otsu 1979)."""
    counts, edges = np.histogram(values, 256)
    below = np.cumsum(counts, dtype=np.float64)
    moment = np.cumsum(counts * np.arange(256.0))
    spread = (moment[-1] * below - moment * below[-1]) ** 2
    variance = spread / np.maximum(below * (below[-1] - below), 1)
    best = np.flatnonzero(variance == variance.max())
    return float(edges[1 + best[len(best) // 2]])
