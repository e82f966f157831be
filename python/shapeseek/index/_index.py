"""`Index`: a catalogue of shapes, in memory or on disk."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .._arguments import whole_number
from .._comparison import Freedom
from .._errors import ShapeError
from .._executor import Work
from .._progress import Progress
from .._results import Matches
from .._shape import Shape
from ..io import Source, read, read_one
from ..methods import Method
from . import _manifest, _matching, _search
from ._folder import Folder
from ._intake import Intake
from ._locks import Turns
from ._selection import Where
from ._store import Memory, Store
from ._stored import StoredSegment
from ._view import Part, View

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Index:
    """A catalogue of shapes to search. `Index.open` and `Index.create` give one on disk.

    It has a length, gives a shape for an id, and iterates over its shapes in the order in which
    they were added. Any number of threads may share it. One on disk pickles as its path.

    Parameters
    ----------
    shapes
        Anything that `read` takes. A shape with no id gets a number.
    threads, progress, executor
        As in `pairwise`.

    Examples
    --------
    >>> from shapeseek import datasets
    >>> index = Index(datasets.catalogue(20))
    >>> index.search(datasets.pose(index["key-001"]), k=1)[0].id
    'key-001'
    """

    def __init__(
        self,
        shapes: Source = (),
        *,
        threads: int | None = None,
        progress: Progress = None,
        executor: Executor | None = None,
    ) -> None:
        self._store: Store = Memory()
        self._view = View()
        self._writing = Turns()
        self.add(shapes, threads=threads, progress=progress, executor=executor)

    @classmethod
    def _over(cls, store: Store, view: View) -> Self:
        index = object.__new__(cls)
        index._store, index._view, index._writing = store, view, Turns()
        return index

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Open a saved index, in a time that does not depend on its size.

        It shows the shapes as they were when it was opened, or last changed through it or
        refreshed, whatever other writers do.

        Raises
        ------
        ShapeError
            If the folder is not an index, has a newer format, or is damaged. Large files are
            checked as they are used, so a later call may be the one to find damage.
        """
        folder = Folder(path)
        return cls._over(folder, folder.refreshed())

    @classmethod
    def create(
        cls,
        path: str | os.PathLike[str],
        shapes: Source = (),
        *,
        overwrite: bool = False,
        threads: int | None = None,
        progress: Progress = None,
        executor: Executor | None = None,
    ) -> Self:
        """Build an index on disk and open it. It holds few shapes of files or a generator at once.

        The parameters are those of `save` and `add`.
        """
        folder, work = Folder(path), Work(threads, progress, executor)

        def fill() -> View:
            return folder.extended(View(), Intake(_streamed(shapes), work, spool=True), work)

        return cls._over(folder, folder.create(fill, overwrite=overwrite))

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        overwrite: bool = False,
        threads: int | None = None,
        progress: Progress = None,
        executor: Executor | None = None,
    ) -> None:
        """Write a copy of the index to a folder, whole or not at all.

        Parameters
        ----------
        path
            A folder that is empty or does not exist yet.
        overwrite
            Whether an index that is there already may be replaced. Nothing else ever is.
        threads, progress, executor
            As in `pairwise`.

        Raises
        ------
        ShapeError
            If the path is taken, or some metadata would not come back as it is.
        """
        view, folder, work = self._view, Folder(path), Work(threads, progress, executor)

        def fill() -> View:
            parts = (Part(folder.merge(view.parts, work)),) if view.parts else ()
            return replace(view, parts=parts)

        folder.create(fill, overwrite=overwrite)

    @property
    def path(self) -> Path | None:
        """The folder of an index on disk."""
        return self._view.address.folder if self._view.address else None

    @property
    def ids(self) -> list[str]:
        """The ids, in the order in which their shapes were added."""
        view = self._view
        return list(view.ids(view.rows))

    def __len__(self) -> int:
        return len(self._view)

    def __iter__(self) -> Iterator[Shape]:
        view = self._view
        return view.shapes(view.rows)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and bool(self._view.find([id])[0] >= 0)

    def __getitem__(self, id: str) -> Shape:
        view = self._view
        if not isinstance(id, str) or (rows := view.find([id]))[0] < 0:
            raise KeyError(id)
        return next(view.shapes(rows))

    def __repr__(self) -> str:
        place = "" if self.path is None else f" at {self.path}"
        return f"<Index of {len(self):,} shapes{place}>"

    def __reduce__(self) -> tuple[Any, ...]:
        view = self._view
        if view.address:
            return self.open, (str(view.address.folder),)
        return self._restored, (list(view.shapes(view.rows)), view.next_number)

    @classmethod
    def _restored(cls, shapes: list[Shape], next_number: int) -> Self:
        return cls._over(Memory(), View.of(shapes, next_number))

    def add(
        self,
        shapes: Source,
        *,
        threads: int | None = None,
        progress: Progress = None,
        executor: Executor | None = None,
    ) -> list[str]:
        """Add shapes, all or none, and return their ids. A repeated id is an error.

        An index on disk has them there when this returns. It waits for any other writer, and
        takes in what that one changed.

        Parameters
        ----------
        shapes
            Anything that `read` takes. A generator is read a block at a time.
        threads, progress, executor
            As in `pairwise`.
        """
        work = Work(threads, progress, executor)
        intake = Intake(_streamed(shapes), work, spool=self.path is not None)
        self._change(lambda view: self._store.added(view, intake, work))
        return intake.ids

    def remove(self, ids: str | Iterable[str]) -> None:
        """Remove shapes by id, all or none. On disk, their bytes go at the next merge."""
        listed = [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else list(ids)
        for id in listed:
            if not isinstance(id, str):
                raise ShapeError(f"{id!r}: an id is text")
        self._change(lambda view: self._store.removed(view, listed, Work()))

    def compact(self, *, threads: int | None = None, progress: Progress = None) -> None:
        """Merge everything into one segment, which erases removed shapes from the files."""
        self._change(lambda view: self._store.compacted(view, Work(threads, progress)))

    def refresh(self) -> None:
        """Take in what other writers have changed since the index was opened."""
        self._change(self._store.refreshed)

    def _change(self, changed: Callable[[View], View]) -> None:
        def change() -> None:
            try:
                self._view = changed(self._view)
            except (KeyboardInterrupt, OSError) as error:
                # A notebook keeps the traceback, which must not keep the folder locked.
                traceback.clear_frames(error.__traceback__)
                with suppress(OSError, ShapeError):  # it may have come after the commit
                    self._view = self._store.refreshed(self._view)
                raise

        self._writing.take(change)

    def verify(self) -> None:
        """Hold every byte that is on disk now against its checksum.

        Raises
        ------
        ShapeError
            Naming the first damaged file.
        """
        for part in Folder(self.path).refreshed().parts if self.path else ():
            assert isinstance(part.segment, StoredSegment)
            part.segment.verify()

    def info(self) -> dict[str, Any]:
        """Counts of the shapes and segments and, on disk, the format version and the bytes."""
        view = self._view
        counts = {
            "shapes": len(view),
            "open_curves": len(view.open_rows),
            "segments": len(view.parts),
            "removed": view.starts[-1] - len(view),
        }
        if view.address is None:
            return counts
        folder, manifest = view.address
        return {
            "path": str(folder),
            **counts,
            "format_version": _manifest.VERSION,
            "generation": manifest["generation"],
            "bytes": sum(_manifest.files(manifest).values()),
        }

    def search(
        self,
        query: Source,
        k: int = 10,
        method: str | Method = "auto",
        *,
        rerank: str | None = None,
        exhaustive: bool = False,
        where: Where | None = None,
        group: str | None = None,
        mirror: bool = True,
        rotation: bool = True,
        scale: bool = True,
        background: Source | None = None,
        threads: int | None = None,
        progress: Progress = None,
        executor: Executor | None = None,
    ) -> Matches:
        """The `k` shapes that match a query best, best first; ties go by id.

        Parameters
        ----------
        query
            A shape, or anything that `read` turns into one. `search_many` takes several.
        k
            How many matches to return. Their e-values say which of them mean anything.
        rerank
            ``"meta"``, ``"transduction"`` or ``"diffusion"``: order the best hits by the
            neighbours that they share with the query, and set their `rerank_score`.
        exhaustive
            Give every shape the full score. Otherwise a cheaper pass may narrow the field first.
        where
            Search only the shapes whose metadata passes. In a dict, each key has a value to equal,
            a set or list of values to be among, or a function of the value. A function in place
            of the dict is given each shape's metadata, which is slower.
        group
            A key of the metadata. Only the best match for each of its values is returned.
        background
            The shapes that count as unrelated. By default those searched, or generated decoys if
            they are under 50.
        method, mirror, rotation, scale, threads, progress, executor
            As in `pairwise`.
        """
        return self.search_many(
            [read_one(query)],
            k,
            method,
            rerank=rerank,
            exhaustive=exhaustive,
            where=where,
            group=group,
            mirror=mirror,
            rotation=rotation,
            scale=scale,
            background=background,
            threads=threads,
            progress=progress,
            executor=executor,
        )[0]

    def search_many(
        self,
        queries: Source,
        k: int = 10,
        method: str | Method = "auto",
        *,
        rerank: str | None = None,
        exhaustive: bool = False,
        where: Where | None = None,
        group: str | None = None,
        mirror: bool = True,
        rotation: bool = True,
        scale: bool = True,
        background: Source | None = None,
        threads: int | None = None,
        progress: Progress = None,
        executor: Executor | None = None,
    ) -> list[Matches]:
        """What `search` finds for each of `queries`, which share their passes over the index.

        ``"auto"`` picks one method for all of them.
        """
        k, view, work = whole_number("k", k, 1), self._view, Work(threads, progress, executor)
        shapes = read(queries, numbered=False, threads=threads)
        plan = _matching.planned(
            view,
            shapes,
            k,
            method,
            Freedom.checked(mirror, rotation, scale),
            where=where,
            group=group,
            rerank=rerank,
            exhaustive=exhaustive,
            own_background=background is None,
        )
        if _search.prepare(plan, (shape.closed for shape in shapes), work):
            self._store.keep_derived(view)
        return _matching.matches(plan, shapes, rerank, background, work)


def view_of(shapes: Source, threads: int | None) -> View:
    """The shapes of an index where they lie, or else those that `read` makes of a source."""
    return shapes._view if isinstance(shapes, Index) else View.of(read(shapes, threads=threads))


def _streamed(shapes: Source) -> Source:
    return iter(shapes) if isinstance(shapes, Index) else shapes
