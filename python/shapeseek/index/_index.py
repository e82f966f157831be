"""`Index`: shapes in memory, each described once for each method."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .._arguments import whole_number
from .._background import OWN_BACKGROUND, Chance, sample_rows
from .._comparison import Comparison, Freedom
from .._core import Described
from .._errors import ShapeError
from .._progress import Progress
from .._results import Match, Matches
from .._shape import Shape
from ..io import Source, read, read_one
from ..methods import Method, resolve


@dataclass
class _Contents:
    """The shapes at one moment. A change makes new contents, so a search never sees half of one."""

    by_id: dict[str, Shape]
    # The descriptions of the first so many shapes: those added since are described when needed.
    described: dict[Method, Described] = field(default_factory=dict)

    @cached_property
    def shapes(self) -> list[Shape]:
        return list(self.by_id.values())

    @cached_property
    def any_open(self) -> bool:
        return not all(shape.closed for shape in self.shapes)

    @cached_property
    def sample(self) -> list[int]:
        return sample_rows(self.by_id)

    def describe(self, comparison: Comparison) -> Described:
        method = comparison.method
        known = self.described.get(method)
        if known is None:
            known = comparison.describe(self.shapes)
        elif len(known) < len(self.shapes):
            known = method._engine.join([known, comparison.describe(self.shapes[len(known) :])])
        self.described[method] = known
        return known


class Index:
    """A catalogue of shapes to search.

    Parameters
    ----------
    shapes
        Anything that `read` takes. A shape with no id gets a number.
    """

    def __init__(self, shapes: Source = ()) -> None:
        self._contents = _Contents({})
        self._counter = 0
        self._writing = threading.Lock()
        self.add(shapes)

    def __len__(self) -> int:
        return len(self._contents.by_id)

    def __iter__(self) -> Iterator[Shape]:
        return iter(self._contents.shapes)

    def __contains__(self, id: object) -> bool:
        return id in self._contents.by_id

    def __getitem__(self, id: str) -> Shape:
        return self._contents.by_id[id]

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} shapes>"

    def add(self, shapes: Source) -> list[str]:
        """Add shapes, all or none, and return their ids. A repeated id is an error."""
        new = read(shapes, numbered=False)
        with self._writing:
            by_id, counter, ids = dict(self._contents.by_id), self._counter, []
            named = {shape.id for shape in new}
            for shape in new:
                id = shape.id
                if id is None:
                    while str(counter) in by_id or str(counter) in named:
                        counter += 1
                    id, counter = str(counter), counter + 1
                    shape = shape.renamed(id)
                if id in by_id:
                    raise ShapeError(f"{id}: two shapes in an index cannot have the same id")
                by_id[id] = shape
                ids.append(id)
            self._contents = _Contents(by_id, dict(self._contents.described))
            self._counter = counter
        return ids

    def remove(self, ids: str | Iterable[str]) -> None:
        """Remove shapes by id, all or none."""
        gone = {ids} if isinstance(ids, str) else set(ids)
        with self._writing:
            old = self._contents
            for id in gone - old.by_id.keys():
                raise ShapeError(f"{id}: the index has no shape with this id")
            kept = [row for row, id in enumerate(old.by_id) if id not in gone]
            described = {
                method: known.take([row for row in kept if row < len(known)])
                for method, known in dict(old.described).items()
            }
            by_id = {id: shape for id, shape in old.by_id.items() if id not in gone}
            self._contents = _Contents(by_id, described)

    def search(
        self,
        query: Source,
        k: int = 10,
        method: str | Method = "auto",
        *,
        exhaustive: bool = False,
        mirror: bool = True,
        rotation: bool = True,
        scale: bool = True,
        background: Source | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> Matches:
        """The `k` shapes that match a query best, best first; ties go by id.

        Parameters
        ----------
        query
            A shape, or anything that `read` turns into one.
        k
            How many matches to return. Their e-values say which of them mean anything.
        exhaustive
            Give every shape the full score. Otherwise a cheaper pass may narrow the field first.
        background
            The shapes that count as unrelated. By default the index itself, or generated decoys
            if it has under 50 shapes.
        method, mirror, rotation, scale, threads, progress
            As in `pairwise`.
        """
        k = whole_number("k", k, 1)
        shape, contents = read_one(query), self._contents
        chosen = resolve(method, any_open=contents.any_open or not shape.closed)
        freedom = Freedom(bool(mirror), bool(rotation), bool(scale))
        comparison = Comparison(chosen, freedom, threads, progress)
        probe, targets = comparison.describe([shape]), contents.describe(comparison)

        own = background is None and len(targets) >= OWN_BACKGROUND
        sample = contents.sample if own else []
        rows, scores = comparison.best(probe, targets, k, exhaustive=exhaustive, sample=sample)
        chance = (
            Chance.fit(scores, "index") if own else Chance.measure(comparison, probe, background)
        )
        hits = [(contents.shapes[row], score) for row, score in rows]
        return Matches(Match._scored(shape, hits, comparison, chance, searched=len(targets)))
