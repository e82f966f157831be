"""Image files, through Pillow."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from .._raster import picture_parts
from .._record import Options, Record


def records(path: Path, options: Options) -> Iterator[Record]:
    """The one record of an image file."""
    with Image.open(path) as image:
        yield record(image, options)


def record(image: Image.Image, options: Options) -> Record:
    """The record of an open image."""
    pixels = _pixels(ImageOps.exif_transpose(image))
    return Record(lambda: picture_parts(pixels, options), y_down=True)


def _pixels(image: Image.Image) -> NDArray[Any]:
    return np.asarray(image.convert("L") if image.mode == "P" else image)
