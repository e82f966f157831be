"""The tables, with a row for each shape, that the first stage of a large search scans.

Each is worked out from the outlines alone. One that was stored under another version, or not at
all, is worked out again, so a release may change them or add to them within one format.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._embed import SIGNATURE_VERSION, embed
from .._executor import Work
from .._progress import thread_count
from .._shape import Shape

Table: TypeAlias = NDArray[Any]

SIGNATURES, ATTITUDES, SKETCHES = "signatures", "attitudes", "sketches"

# What 1 is in a signature. Whole numbers halve the bytes to scan, and their sums are exact.
UNIT = 16_000

# The points in a block of shapes, which is a task for an executor.
POINTS_A_TASK = 300_000


class Kind(NamedTuple):
    """How a table's rows are made from closed shapes. The version changes whenever they do."""

    version: str
    rows: Callable[[list[Shape], int], Table]


def _signatures(shapes: list[Shape], threads: int) -> Table:
    return np.rint(embed(shapes, threads=threads) * UNIT).astype(np.int16)


def _attitudes(shapes: list[Shape], threads: int) -> Table:
    return _core.attitudes(shapes, (threads, None))


def _sketches(shapes: list[Shape], threads: int) -> Table:
    return _core.sketches(shapes, (threads, None))


KINDS = {
    SIGNATURES: Kind(str(SIGNATURE_VERSION), _signatures),
    ATTITUDES: Kind("1", _attitudes),
    SKETCHES: Kind("1", _sketches),
}


def derive(kinds: Sequence[str], shapes: Sequence[Shape], threads: int | None) -> list[Table]:
    """A table of each kind. The row of an open curve is zeros."""
    closed, tables = [shape for shape in shapes if shape.closed], []
    for kind in kinds:
        known = KINDS[kind].rows(closed, thread_count(threads))
        tables.append(np.zeros((len(shapes), known.shape[1]), known.dtype))
        tables[-1][[shape.closed for shape in shapes]] = known
    return tables


def derive_each(
    kinds: list[str], parts: Iterable[list[Shape]], work: Work
) -> Iterator[list[Table]]:
    # Metadata may not pickle, and a worker has no use for it.
    bare = (p if work.executor is None else [s.renamed(s.id, {}) for s in p] for p in parts)
    return work.each(derive, ((kinds, part, work.task_threads) for part in bare))
