"""A similarity matrix that is written to a file tile by tile, and can be taken up again.

Until it is whole, the file has ``.partial`` after its name and ends in a note of which job it
belongs to and how many tiles are done.
"""

import os
import shutil
import struct
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from time import monotonic
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ._comparison import Comparison
from ._core import VERSION
from ._errors import ShapeError
from ._shape import Shape
from .index._arrays import HEADER, header, sync
from .index._tiles import Tiling
from .io._atomic import check_target

# Seconds between notes of progress: the most work that a crash loses, traded against syncs.
NOTE_INTERVAL = 5.0

_NOTE = struct.Struct("<32sQ")


def write_matrix(
    out: str | os.PathLike[str], tiling: Tiling, *, overwrite: bool
) -> NDArray[np.float32]:
    """Fill in the tiles that `out` still lacks, and return it memory-mapped."""
    path = Path(out).expanduser()
    partial = path.with_name(f"{path.name}.partial")
    if path.is_dir() or (path.exists() and not overwrite):
        remedy = "name a file" if path.is_dir() else "pass overwrite=True to replace it"
        raise ShapeError(f"{path}: it exists; {remedy}")
    check_target(path)
    job = _fingerprint(tiling.comparison, tiling.rows.shapes(), tiling.columns.shapes())
    end = HEADER + 4 * tiling.shape[0] * tiling.shape[1]
    done = _tiles_done(partial, job, end)
    if done is None and partial.exists() and partial.stat().st_size and not overwrite:
        raise ShapeError(
            f"{partial}: it was begun with other shapes or options; "
            "pass overwrite=True to start again"
        )
    if done is None:
        partial.unlink(missing_ok=True)  # a run that is still writing to it keeps its own file
        if end > (free := shutil.disk_usage(path.parent).free):
            raise ShapeError(
                f"{path}: the matrix needs {end / 1e9:,.1f} GB, and the disk has {free / 1e9:,.1f};"
                " keep each shape's best few with neighbours"
            )
    with partial.open("xb" if done is None else "r+b") as file:
        done = done or 0
        _note(file, end, job, done)
        file.seek(0)
        file.write(header("<f4", tiling.shape))
        noted = monotonic()
        try:
            for pieces in tiling.tiles(skip=done):
                for rows, columns, scores in pieces:
                    for row, values in enumerate(scores, rows.start):
                        file.seek(HEADER + 4 * (row * tiling.shape[1] + columns.start))
                        file.write(values.tobytes())
                done += 1
                if monotonic() - noted > NOTE_INTERVAL:
                    _note(file, end, job, done)
                    noted = monotonic()
        finally:
            _note(file, end, job, done)
        if not os.path.samestat(os.fstat(file.fileno()), partial.stat()):
            raise ShapeError(f"{path}: another run has begun to write it")
    # In this order a crash loses nothing: NumPy reads a file that still has its note.
    partial.replace(path)
    os.truncate(path, end)
    matrix: NDArray[np.float32] = np.load(path, mmap_mode="r")
    return matrix


def _fingerprint(comparison: Comparison, *sides: Iterable[Shape]) -> bytes:
    digest = blake2b(f"{VERSION} {comparison.method} {comparison.freedom}".encode(), digest_size=32)
    for shapes in sides:
        digest.update(b"side")
        for shape in shapes:
            digest.update(f"{len(shape.points)} {shape.closed} {shape.y_down}".encode())
            digest.update(shape.points.tobytes())
    return digest.digest()


def _tiles_done(partial: Path, job: bytes, end: int) -> int | None:
    """How far an earlier run of this job came, if there was one."""
    if not partial.exists() or partial.stat().st_size != end + _NOTE.size:
        return None
    with partial.open("rb") as file:
        file.seek(end)
        owner, done = _NOTE.unpack(file.read())
    return int(done) if owner == job else None


def _note(file: BinaryIO, end: int, job: bytes, done: int) -> None:
    sync(file)  # the tiles must be on disk before a note says so
    file.seek(end)
    file.write(_NOTE.pack(job, done))
    sync(file)
