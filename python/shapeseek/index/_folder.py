"""An index on disk.

No file is ever changed. A writer holds the lock, writes new files, and replaces the manifest; then
it deletes what the manifest does not name. So a crash at any point leaves the old index or the new,
and readers need no lock.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from .._errors import ShapeError
from .._executor import Work
from .._shape import Shape
from . import _manifest, _writer
from ._arrays import NAME, StoredArray, damaged, sync, write_array
from ._derived import KINDS
from ._manifest import DRAFT, LOCK, MANIFEST, Manifest, SegmentEntry, is_index
from ._segment import Segment
from ._store import Store
from ._stored import StoredSegment
from ._view import Address, Part, View


def load(address: Address, known: View | None = None) -> View:
    """Map the files of a manifest, taking over whatever an earlier view of the index has ready."""
    folder, manifest = address
    known = View() if known is None else known
    if known.address and known.address.manifest["identity"] != manifest["identity"]:
        known = View()
    held = (part.segment for part in known.parts)
    ready = {s.entry["table"]["name"]: s for s in held if isinstance(s, StoredSegment)}
    parts, serial = [], -1
    for entry in manifest["segments"]:
        segment = ready.get(entry["table"]["name"])
        if segment is None or segment.entry["derived"] != entry["derived"]:
            segment = StoredSegment(folder, entry)
        part = Part(segment)
        if removed := entry.get("removed"):
            part = Part(segment, StoredArray(folder, removed).whole().copy(), removed)
        first, last = segment.serial_span
        in_order = serial < first <= last < manifest["next_serial"]
        if not in_order or part.removed.max(initial=0) >= len(segment):
            segment.verify()
            raise damaged(folder / MANIFEST, "it does not agree with the files that it names")
        parts.append(part)
        serial = last
    counters = manifest["next_number"], manifest["next_serial"]
    return View(tuple(parts), *counters, address, known.descriptions)


class Folder(Store):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not os.fspath(path):
            raise ShapeError("the path is empty")
        self.path = Path(path).expanduser().absolute()

    def refreshed(self, view: View | None = None) -> View:
        manifest = _manifest.read(self.path)
        while True:
            try:
                return load(Address(self.path, manifest), view)
            except FileNotFoundError as error:
                # A writer may have merged the file away since the manifest was read.
                tried, manifest = manifest, _manifest.read(self.path)
                if manifest == tried:
                    raise damaged(Path(error.filename), "it is missing") from None

    def create(self, fill: Callable[[], View], *, overwrite: bool) -> View:
        """Make the folder an index of the view that `fill` writes into it."""
        self._check_vacant(overwrite)
        made = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        _manifest.sync_folder(self.path.parent)
        with self._lock():
            vacant = self._check_vacant(overwrite)
            try:
                if vacant:  # marks the files that follow as ours to delete, should we be killed
                    (self.path / DRAFT).touch()
                return self.commit(replace(fill(), address=None))
            except BaseException:
                if vacant and not (self.path / MANIFEST).exists():
                    self._delete_all_but(())
                    with suppress(OSError):
                        (self.path / LOCK).unlink()
                        if made:
                            self.path.rmdir()
                raise
            finally:
                self._sweep()

    @contextmanager
    def writing(self, view: View, *, wait: bool = True) -> Iterator[View]:
        if not is_index(self.path):  # no lock file is left in what is no longer one
            raise _manifest.absent(self.path)
        with self._lock(wait=wait):
            latest = self.refreshed(view)
            assert latest.address
            self._delete_all_but(_manifest.files(latest.address.manifest))
            try:
                yield latest
            finally:
                self._sweep()

    def write(self, shapes: Iterable[Shape], first_serial: int, work: Work) -> Segment:
        return _writer.write(self.path, shapes, first_serial, work)

    def merge(self, parts: Sequence[Part], work: Work) -> Segment:
        return _writer.merge(self.path, parts, work)

    def commit(self, view: View) -> View:
        before = view.address.manifest if view.address else None
        manifest = Manifest(
            identity=before["identity"] if before else os.urandom(16).hex(),
            generation=before["generation"] + 1 if before else 1,
            next_number=view.next_number,
            next_serial=view.next_serial,
            segments=[self._entry(part) for part in view.parts],
        )
        committed = load(Address(self.path, manifest), view)
        for name in _manifest.files(manifest).keys() - (_manifest.files(before) if before else ()):
            with (self.path / name).open("r+b") as file:
                sync(file)
        _manifest.write(self.path, manifest)
        return committed

    def keep_derived(self, view: View) -> None:
        # A search must not fail, or wait, because it cannot write.
        with suppress(OSError, ShapeError), self.writing(view, wait=False) as latest:
            if any(_rebuilt(part.segment) for part in latest.parts):
                self.commit(latest)

    def _entry(self, part: Part) -> SegmentEntry:
        """What the manifest says of a part, once whatever is new about it is in a file."""
        assert isinstance(part.segment, StoredSegment)
        entry = part.segment.entry.copy()
        entry.pop("removed", None)
        if len(part.removed):
            entry["removed"] = part.entry or write_array(self.path, "removed", part.removed)
        for kind in _rebuilt(part.segment):
            file = write_array(self.path, kind, part.segment.derived(kind, Work()))
            entry["derived"] = {**entry["derived"], kind: _writer.versioned(kind, file)}
        return entry

    @contextmanager
    def _lock(self, *, wait: bool = True) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(self.path / LOCK, blocking=wait):
            yield

    def _check_vacant(self, overwrite: bool) -> bool:
        """Refuse a path that must not be saved to. Return whether it holds no index."""
        if not self.path.exists():
            return True
        if self.path.is_dir():
            names = {path.name for path in self.path.iterdir()} - {LOCK}
            if names <= ({DRAFT} | self._arrays() if DRAFT in names else set()):
                return True
        if not is_index(self.path):
            raise ShapeError(f"{self.path}: it exists and is not an index, so it is not replaced")
        if not overwrite:
            raise ShapeError(f"{self.path}: it is an index; pass overwrite=True to replace it")
        return False

    def _arrays(self) -> set[str]:
        return set(filter(NAME.fullmatch, os.listdir(self.path)))  # noqa: PTH208  (far quicker)

    def _sweep(self) -> None:
        """Delete what the manifest on disk does not name, unless it cannot be read."""
        with suppress(OSError, ShapeError):
            self._delete_all_but(_manifest.files(_manifest.read(self.path)))

    def _delete_all_but(self, kept: Iterable[str]) -> None:
        for name in [*self._arrays().difference(kept), DRAFT]:
            with suppress(OSError):  # Windows refuses while a reader has it; a later sweep retries
                (self.path / name).unlink()


def _rebuilt(segment: Segment) -> list[str]:
    """The tables that have been worked out anew, and are not yet in files."""
    assert isinstance(segment, StoredSegment)
    return [kind for kind in KINDS if segment.has(kind) and not segment.stores(kind)]
