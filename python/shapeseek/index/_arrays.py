"""Checksummed ``.npy`` files: written once as a stream, then only mapped."""

from __future__ import annotations

import errno
import math
import mmap
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

import numpy as np
from numpy.typing import NDArray

from .._core import crc32
from .._errors import ShapeError

# Only files with such a name are ever deleted.
NAME = re.compile(r"[0-9a-f]{16}\.[a-z]+\.npy")

# Bytes before the data, a multiple of the cache line.
HEADER = 128

# Files up to this size are checked as they are opened; larger ones as they are used.
CHECKED_AT_ONCE = 1 << 20

# Bytes checked before their pages are given back.
CHECKED_A_STEP = 1 << 26

# Bytes written between syncs. Ctrl-C cannot stop a sync, so none must have much to do.
SYNCED_A_STEP = 1 << 26


class Entry(TypedDict):
    """What the manifest says of a file."""

    name: str
    dtype: str
    shape: list[int]
    crc32: int


def damaged(path: Path, cause: str) -> ShapeError:
    return ShapeError(f"{path}: this file of the index is damaged: {cause}")


def header(dtype: str, shape: tuple[int, ...]) -> bytes:
    """An ``.npy`` header whose bytes do not depend on NumPy's version, nor its length on shape."""
    fields = f"{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}}}"
    start = b"\x93NUMPY\x01\x00" + (HEADER - 10).to_bytes(2, "little")
    return (start + fields.encode()).ljust(HEADER - 1) + b"\n"


def size(entry: Entry) -> int:
    """The bytes of a file."""
    return HEADER + np.dtype(entry["dtype"]).itemsize * math.prod(entry["shape"])


def open_file(path: Path) -> BinaryIO:
    """Anything else of the name counts as missing. Opening a pipe would wait for ever."""
    if not path.is_file():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    return path.open("rb", buffering=0)


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


class ArrayWriter:
    """A new file under a name of its own, to which rows are appended.

    A failure deletes it at once, since a change may go on without a merge that has no room.
    """

    def __init__(self, folder: Path, kind: str) -> None:
        self._path, self._dtype = folder / f"{os.urandom(8).hex()}.{kind}.npy", ""
        self._file = self._path.open("xb")
        self._file.seek(HEADER)
        self._shape, self._crc32, self._unsynced = [0], 0, 0

    def append(self, rows: NDArray[Any]) -> None:
        self._dtype = rows.dtype.newbyteorder("<").str
        data = np.ascontiguousarray(rows, self._dtype).reshape(-1).view(np.uint8)
        self._file.write(data.data)
        self._shape = [self._shape[0] + len(rows), *rows.shape[1:]]
        self._crc32 = crc32(data, self._crc32)
        self._unsynced += len(data)
        if self._unsynced >= SYNCED_A_STEP:
            sync(self._file)
            self._unsynced = 0

    def finish(self) -> Entry:
        """Return the file's entry for the manifest. It is synced only if it is committed."""
        self._file.seek(0)
        self._file.write(header(self._dtype, tuple(self._shape)))
        self._file.flush()
        return Entry(name=self._path.name, dtype=self._dtype, shape=self._shape, crc32=self._crc32)

    def __enter__(self) -> ArrayWriter:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure:
            with suppress(OSError):  # closing writes again what there was no room for
                self._file.close()
            with suppress(OSError):
                self._path.unlink()
        self._file.close()


def write_array(folder: Path, kind: str, array: NDArray[Any]) -> Entry:
    with ArrayWriter(folder, kind) as writer:
        writer.append(array)
        return writer.finish()


class StoredArray:
    """A mapped file. It stays readable after a writer has deleted it.

    Attributes
    ----------
    unchecked
        The array, for a reader that holds checksums of its own for the parts that it takes.
    """

    def __init__(self, folder: Path, entry: Entry) -> None:
        self.entry, self.path = entry, folder / entry["name"]
        dtype, shape, expected = entry["dtype"], tuple(entry["shape"]), size(entry)
        with open_file(self.path) as file:
            if (found := os.fstat(file.fileno()).st_size) != expected:
                raise damaged(self.path, f"it has {found:,} bytes, not {expected:,}")
            if file.read(HEADER) != header(dtype, shape):
                raise damaged(self.path, "its header is wrong")
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._bytes = np.frombuffer(self._map, np.uint8)[HEADER:]
        self.unchecked: NDArray[Any] = self._bytes.view(dtype).reshape(shape)
        self._checked = False
        if expected <= CHECKED_AT_ONCE:
            self.whole()

    def whole(self, *, release: bool = False) -> NDArray[Any]:
        """The array, all of which is checked the first time."""
        if not self._checked:
            found = 0
            for start in range(0, len(self._bytes), CHECKED_A_STEP):
                found = crc32(self._bytes[start : start + CHECKED_A_STEP], found)
                if release:
                    self.release()
            if found != self.entry["crc32"]:
                raise damaged(self.path, "its checksum is wrong")
            self._checked = True
        return self.unchecked

    def expect(self, spans: Iterable[tuple[int, int]]) -> None:
        """Start to read spans of rows. A page fault would read far around each, one at a time."""
        if hasattr(mmap, "MADV_WILLNEED") and len(self._bytes) > CHECKED_AT_ONCE:
            row = self.unchecked.strides[0]
            for first, end in spans:
                page, within = divmod(HEADER + first * row, mmap.PAGESIZE)
                length = within + (end - first) * row
                self._map.madvise(mmap.MADV_WILLNEED, page * mmap.PAGESIZE, length)

    def release(self) -> None:
        """Give back the pages read so far, so that one pass over the file takes little memory."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)
