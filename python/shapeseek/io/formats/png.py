"""PNG files of plain silhouettes, which the core decodes and traces in one pass."""

import os
from collections.abc import Sequence
from contextlib import suppress

from ... import _core
from .._raster import may_be_plain, traced_parts, wanted
from .._record import Options, Record

# A larger file is no silhouette, and is not read twice to find that out.
MOST_BYTES = 1 << 20


def plain_records(paths: Sequence[str], options: Options) -> list[list[Record]]:
    """The record of each file that is one. Any other, damaged ones too, is left to `image`."""
    files = [_content(path) if may_be_plain(options) else b"" for path in paths]
    return [
        [] if traced is None else [Record(traced_parts(traced, options).copy, y_down=True)]
        for traced in _core.trace_pngs(files, wanted(options))
    ]


def _content(path: str) -> bytes:
    with suppress(OSError):
        if path.lower().endswith(".png") and 0 < (size := os.stat(path).st_size) <= MOST_BYTES:
            with open(path, "rb", buffering=0) as file:
                return file.read(size)
    return b""
