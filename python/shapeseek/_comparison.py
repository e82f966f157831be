"""A method and what it may do to a shape: the one path from the public calls into the core."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import fits_in_memory, flag
from ._core import Described
from ._progress import Progress, reporter, thread_count
from ._shape import Shape
from .methods import Method

# The core copies the points that it is given, so it is given about this many at a time.
POINTS_A_BLOCK = 1_000_000


def blocks(shapes: Iterable[Shape], size: int = POINTS_A_BLOCK) -> Iterator[list[Shape]]:
    """The shapes, in runs that are small enough to hand to the core."""
    block, points = [], 0
    for shape in shapes:
        block.append(shape)
        points += len(shape.points) + 500  # a short outline still takes its time
        if points >= size:
            yield block
            block, points = [], 0
    if block:
        yield block


class Freedom(NamedTuple):
    """May the first shape be flipped, turned, resized?"""

    mirror: bool = True
    rotation: bool = True
    scale: bool = True

    @classmethod
    def checked(cls, mirror: bool, rotation: bool, scale: bool) -> "Freedom":
        return cls(flag("mirror", mirror), flag("rotation", rotation), flag("scale", scale))


@dataclass(frozen=True)
class Comparison:
    """The options of one comparing call."""

    method: Method
    freedom: Freedom
    threads: int | None = None
    progress: Progress = None

    def describe(self, shapes: Sequence[Shape]) -> Described:
        engine, threads = self.method._engine, thread_count(self.threads)
        self.method._check(shapes)
        if len(shapes) == 1:
            return engine.describe([shapes[0]], (1, None))
        parts, done = [], 0
        with reporter(self.progress, "describing") as report:
            for block in blocks(shapes):
                parts.append(engine.describe(block, (threads, None)))
                done += len(block)
                report(done, len(shapes))
        return engine.join(parts)

    def matrix(
        self, queries: Described, targets: Described | None = None, *, screen: int = 0
    ) -> NDArray[np.float32]:
        """The score of each query against each target, or against each other query.

        With a `screen` of 1 or 2, they are those of the method's first or second cheaper pass.
        """
        scores = empty_matrix(len(queries), len(queries if targets is None else targets))
        total = scores.size
        with reporter(self.progress, "comparing") as report:
            running = thread_count(self.threads), lambda done: report(min(done, total), total)
            queries.matrix(targets, self.freedom, scores, running, screen)
            report(total, total)
        return scores

    def score(self, query: Shape, target: Shape) -> float:
        return float(self.matrix(self.describe([query]), self.describe([target]))[0, 0])


def empty_matrix(rows: int, columns: int) -> NDArray[np.float32]:
    instead = "write it to a file with out=, or keep each shape's best few with neighbours"
    fits_in_memory(f"a matrix of {rows:,} by {columns:,}", 4 * rows * columns, instead)
    return np.empty((rows, columns), np.float32)
