"""What is too large to read."""

import os

from .._errors import ShapeError

MAX_PIXELS = 250_000_000


def check_pixels(width: int, height: int) -> None:
    """Refuse an image over the limit, before any of it is unpacked."""
    if width * height > MAX_PIXELS:
        raise ShapeError(
            f"{width:,} x {height:,} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels"
        )


def check_unpacked(size: int) -> None:
    """Refuse an archive that would not fit in memory, before any of it is unpacked."""
    if hasattr(os, "sysconf") and size > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"):
        raise ShapeError(
            f"unpacked it is {size / 1e9:,.1f} GB, which is larger than memory; "
            "unpack it to a folder and read a part at a time"
        )
