"""The one file that says what an index holds. Replacing it is what commits a change."""

import json
import os
import re
import zlib
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from .._errors import ShapeError
from ._arrays import NAME, Entry, damaged, open_file, size, sync

FORMAT = "shapeseek-index"
VERSION = 1

MANIFEST = "manifest.json"
DRAFT = "shapeseek.draft"
LOCK = "shapeseek.lock"

# The bytes of a manifest that are read: enough for a billion shapes.
LONGEST = 1 << 22

# Serial numbers share 64 bits with a part of a checksum, in the cache of descriptions.
SERIAL_BITS = 40


class DerivedEntry(Entry):
    version: str


class SegmentEntry(TypedDict):
    points: Entry
    labels: Entry
    table: Entry
    derived: dict[str, DerivedEntry]
    removed: NotRequired[Entry]


class Manifest(TypedDict):
    identity: str
    generation: int
    next_number: int
    next_serial: int
    segments: list[SegmentEntry]


def is_index(path: str | os.PathLike[str]) -> bool:
    """Whether a path is the folder of a saved index, sound or damaged."""
    folder = Path(os.path.expanduser(path))  # noqa: PTH111  (Path's own raises on "~$a.csv")
    try:
        if FORMAT.encode() in _text(folder):
            return True
    except OSError:
        pass
    # Only the names are looked at, and only the first few: a folder of images may be vast.
    try:
        with os.scandir(folder) as entries:
            return any(NAME.fullmatch(e.name) for e, _ in zip(entries, range(8), strict=False))
    except OSError:
        return False


def read(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        fields = json.loads(_text(folder))
    except FileNotFoundError:
        raise absent(folder) from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise damaged(path, "it is cut short or altered") if is_index(folder) else absent(folder)
    # The version comes first, since a later format may be checked in another way.
    if isinstance(version := fields.get("version"), int) and version > VERSION:
        raise ShapeError(
            f"{folder}: the index has the newer format version {version}, and this shapeseek "
            f"reads up to {VERSION}; upgrade shapeseek"
        )
    if fields.pop("crc32", None) != _checksum(fields):
        raise damaged(path, "its checksum is wrong")
    if not _is_manifest(fields):
        raise damaged(path, f"its fields are not those of format version {VERSION}")
    del fields["format"], fields["version"]
    return cast(Manifest, fields)


def write(folder: Path, manifest: Manifest) -> None:
    """Replace the manifest in one step, once everything that it names is on disk."""
    fields = {"format": FORMAT, "version": VERSION, **manifest}
    with (folder / DRAFT).open("wb") as file:
        file.write(json.dumps({**fields, "crc32": _checksum(fields)}, indent=1).encode() + b"\n")
        sync(file)
    sync_folder(folder)
    (folder / DRAFT).replace(folder / MANIFEST)
    sync_folder(folder)


def files(manifest: Manifest) -> dict[str, int]:
    """The names of the files that a manifest needs, with their sizes."""
    return {e["name"]: size(e) for segment in manifest["segments"] for _, e in _entries(segment)}


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _text(folder: Path) -> bytes:
    with open_file(folder / MANIFEST) as file:
        return file.read(min(os.fstat(file.fileno()).st_size, LONGEST))


def _entries(segment: Any) -> list[tuple[str, Entry]]:
    """Each file of a segment, after its kind."""
    kinds = ("points", "labels", "table", "removed")
    return [
        *((kind, segment[kind]) for kind in kinds if kind in segment),
        *segment["derived"].items(),
    ]


def _is_manifest(fields: object) -> bool:
    """A right checksum shows only that the fields are as some program wrote them."""
    match fields:
        case {
            "version": int(version),
            "identity": str(),
            "generation": int(),
            "next_number": int(number),
            "next_serial": int(serial),
            "segments": [*segments],
        } if all(map(_is_segment, segments)):
            names = [entry["name"] for segment in segments for _, entry in _entries(segment)]
            counts = number >= 0 and 0 <= serial < 1 << SERIAL_BITS
            return version == VERSION and counts and len(set(names)) == len(names)
    return False


def _is_segment(segment: object) -> bool:
    match segment:
        case {"points": _, "labels": _, "table": {"shape": [8, count]}, "derived": {**derived}}:
            tables: list[Any] = list(derived.values())
            return (
                count != 0
                and all(_is_entry(kind, entry) for kind, entry in _entries(segment))
                and all("version" in e and e["shape"][0] == count for e in tables)
            )
    return False


def _is_entry(kind: str, entry: object) -> bool:
    """The rest is held against the header of the file."""
    match entry:
        case {"name": str(name), "dtype": str(dtype), "shape": [_, *_] as shape, "crc32": int()}:
            return bool(
                NAME.fullmatch(name)
                and name.split(".")[1] == kind
                and re.fullmatch(r"[<|]([iu][1248]|f[248])", dtype)
                and all(type(length) is int and length >= 0 for length in shape)
            )
    return False


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode())


def absent(folder: Path) -> ShapeError:
    if not folder.exists():
        return ShapeError(f"{folder}: there is no such index")
    if (folder / DRAFT).exists():
        return ShapeError(f"{folder}: the saving of this index has not finished")
    if is_index(folder):
        return damaged(folder / MANIFEST, "it is missing")
    return ShapeError(f"{folder}: it is not a saved index")
