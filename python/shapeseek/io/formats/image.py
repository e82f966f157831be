"""Image files, through Pillow."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ..._errors import ShapeError
from .._foreground import is_two_valued
from .._raster import check_pixels, picture_parts
from .._record import Options, Record

# Whatever a file's name, no other decoder sees it: some of Pillow's start other programs.
_DECODERS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP")

_PILLOW_LIMIT = threading.Lock()


class _File(io.BufferedReader):
    """A file that sets aside no more memory than its size, whatever a damaged header asks."""

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(path))
        self._size = os.fstat(self.fileno()).st_size

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size and min(size, self._size or size))


def records(content: Path, path: Path, options: Options) -> Iterator[Record]:
    """One record for each page of the file."""
    with _File(content) as stream, open_image(stream) as image:
        # A camera's JPEG may carry a preview as a second frame.
        pages = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        for page in range(pages):
            image.seek(page)
            found = record(image, options)
            if pages > 1:
                found = found._replace(where=f"page {page + 1}", meta={"page": page + 1})
            yield found


def open_image(stream: IO[bytes]) -> Image.Image:
    """An image with only its header read. Given a path, Pillow garbles a turned TIFF."""
    try:
        with _without_pillow_limit():
            return Image.open(stream, formats=_DECODERS)
    except UnidentifiedImageError:
        raise ShapeError(f"it is not an image that can be read ({', '.join(_DECODERS)})") from None


def shown_size(path: Path) -> tuple[int, int]:
    """Width and height as a viewer shows the image."""
    with _File(path) as stream, open_image(stream) as image:
        # Pillow has turned the size of a TIFF already.
        turned = image.format != "TIFF" and _orientation(image) in (5, 6, 7, 8)
        return (image.height, image.width) if turned else image.size


def record(image: Image.Image, options: Options) -> Record:
    """The record of an open image."""
    check_pixels(*image.size)
    large = image.width * image.height > (Image.MAX_IMAGE_PIXELS or 0)
    with _without_pillow_limit() if large else nullcontext():
        image.load()
    if _orientation(image) != 1:
        image = ImageOps.exif_transpose(image)
    pixels = _pixels(image, options)
    return Record(lambda: picture_parts(pixels, options), y_down=True)


@contextmanager
def _without_pillow_limit() -> Iterator[None]:
    """Pillow's limit is lower than ours, and can only be set for the whole process."""
    with _PILLOW_LIMIT:
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _orientation(image: Image.Image) -> object:
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def _pixels(image: Image.Image, options: Options) -> NDArray[Any]:
    """The pixels at their full depth, with transparency as a last channel."""
    if image.mode == "P":
        indices = np.asarray(image)
        if options.objects == "labels":
            return indices
        if options.backdrop is None and not image.has_transparency_data:
            low, high = int(indices.min()), int(indices.max())
            palette = image.getpalette() or []
            tones = [sum(palette[3 * i : 3 * i + 3]) for i in (low, high)]
            if tones[0] != tones[1] and is_two_valued(indices, low, high):
                return np.asarray(indices == (high if tones[1] > tones[0] else low))
    if image.mode == "1":
        return np.asarray(image.convert("L"))
    if image.mode.startswith(("I", "F")) or image.mode in ("LA", "RGBA"):
        return np.asarray(image)
    if image.has_transparency_data:
        return np.asarray(image.convert("RGBA"))
    return np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))
