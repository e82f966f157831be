"""The one file that says what an index holds. Replacing it is what commits a change."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from .._errors import ShapeError
from ._arrays import NAME, Entry, damaged, size, sync

FORMAT = "shapeseek-index"
VERSION = 1

MANIFEST = "manifest.json"
DRAFT = "shapeseek.draft"
LOCK = "shapeseek.lock"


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
        if FORMAT.encode() in (folder / MANIFEST).read_bytes():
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
        fields = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise _absent(folder) from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise damaged(path, "it is cut short or altered") if is_index(folder) else _absent(folder)
    # The version comes first, since a later format may be checked in another way.
    if isinstance(version := fields.get("version"), int) and version > VERSION:
        raise ShapeError(
            f"{folder}: the index has the newer format version {version}, and this shapeseek "
            f"reads up to {VERSION}; upgrade shapeseek"
        )
    if fields.pop("crc32", None) != _checksum(fields):
        raise damaged(path, "its checksum is wrong")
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
    entries: list[Entry] = []
    for segment in manifest["segments"]:
        entries += segment["points"], segment["labels"], segment["table"]
        entries += segment["derived"].values()
        if "removed" in segment:
            entries.append(segment["removed"])
    return {entry["name"]: size(entry) for entry in entries}


def sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _checksum(fields: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode())


def _absent(folder: Path) -> ShapeError:
    if not folder.exists():
        return ShapeError(f"{folder}: there is no such index")
    if (folder / DRAFT).exists():
        return ShapeError(f"{folder}: the saving of this index has not finished")
    if is_index(folder):
        return damaged(folder / MANIFEST, "it is missing")
    return ShapeError(f"{folder}: it is not a saved index")
