"""The shapes that count as unrelated, and what a query scores against them by chance."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._cached import cached_property
from ._comparison import Comparison, Freedom
from ._core import Described
from ._errors import ShapeError
from ._shape import Shape
from .io import Source, read
from .methods import Method
from .stats import Gumbel, fit_gumbel

# An index of this many shapes is its own background; a smaller one uses generated decoys.
OWN_BACKGROUND = 50

# The most shapes that are scored for a fit. Twice as many calibrate no better.
SAMPLE = 128

# Fewer shapes than this say nothing about chance.
FEWEST = 10

# The best scores are censored, since true relatives are among them. Censoring more finds more
# relatives in a collection of few classes, and lets more strangers under the threshold.
CENSORED = 0.1


def stretched(scores: ArrayLike) -> NDArray[np.float64]:
    """Scores with the approach to 1 drawn out, and those under 0.4 nearly as they are.

    A Gumbel distribution has no upper bound and a score has. Unstretched, a fit to look-alikes
    puts some chance above 1, and not even a copy is significant.
    """
    plain = np.clip(np.asarray(scores, np.float64), 0, 1)
    return np.asarray(plain - np.log(1.01 - plain**3) / 3)


@dataclass(frozen=True, eq=False)
class Chance:
    """How one query scores against unrelated shapes. Joins bring a fit of their own."""

    background: str
    scores: NDArray[np.float32]
    fitted: Gumbel | None = None

    def p_value(self, scores: ArrayLike) -> NDArray[np.float64]:
        if self.fitted:
            return self.fitted.p_value(scores)
        return fit_gumbel(stretched(self.scores), censor=CENSORED).p_value(stretched(scores))

    @cached_property
    def plain(self) -> Gumbel:
        """The fit to the scores as they are, which has the form of the paper's E."""
        return self.fitted or fit_gumbel(self.scores, censor=CENSORED)


@dataclass(frozen=True)
class Background:
    """Unrelated shapes, described, and how a query is held against them."""

    comparison: Comparison
    unrelated: Described
    name: str

    @classmethod
    def of(cls, comparison: Comparison, unrelated: Described, name: str) -> Background:
        if name == "decoys" or ignores_size(comparison):  # decoys have no size of their own
            comparison = replace(comparison, freedom=comparison.freedom._replace(scale=True))
        return cls(comparison, unrelated, name)

    @classmethod
    def given(cls, comparison: Comparison, source: Source | None) -> Background:
        """The caller's background or, without one, generated decoys."""
        if source is None:
            return cls.of(comparison, _decoys(comparison.method), "decoys")
        shapes = read(source)
        if len(shapes) < FEWEST:
            raise ShapeError(f"background has {len(shapes)} shapes, and needs {FEWEST} or more")
        rows = sample_rows(shape.id or "" for shape in shapes)
        return cls.of(comparison, comparison.describe([shapes[row] for row in rows]), "given")

    def chance(self, query: Shape) -> Chance:
        described = self.comparison.describe([query])
        return Chance(self.name, self.comparison.matrix(described, self.unrelated)[0])


class Significance:
    """The p-values of one query's hits, worked out when the first is asked for.

    Scoring the background can take longer than finding the hits. Decoys and an index's own shapes
    wait for it: all results share their descriptions, which live until the last has been read.
    """

    def __init__(
        self, query: Shape, scores: list[float], source: Chance | Background, searched: int
    ) -> None:
        self._query, self._scores, self._source, self.searched = query, scores, source, searched
        if isinstance(source, Background) and source.name == "given":
            self._source = source.chance(query)

    @property
    def chance(self) -> Chance:
        source = self._source
        if isinstance(source, Background):
            self._source = source = source.chance(self._query)
        return source

    @cached_property
    def p_values(self) -> dict[float, float]:
        """By score."""
        return dict(zip(self._scores, self.chance.p_value(self._scores).tolist(), strict=True))

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_source": self.chance}


def ignores_size(comparison: Comparison) -> bool:
    """Whether the background counts as the query's size, although `scale=False`.

    Shapes of other sizes score almost 0. A fit to those would make any stranger of the right size
    significant.
    """
    return not comparison.freedom.scale and comparison.method._discounts_size


def sample_key(id: str) -> int:
    """A shape's place in the queue for the background: random, but the same in any collection.

    Saved indexes look ids up by it, so it can never change.
    """
    return int.from_bytes(blake2b(id.encode(errors="surrogatepass"), digest_size=8).digest())


def sample_rows(ids: Iterable[str]) -> list[int]:
    """The rising rows of a fixed random sample, which does not depend on the order of the ids."""
    keyed = ((sample_key(id), row) for row, id in enumerate(ids))
    return sorted(row for _, row in heapq.nsmallest(SAMPLE, keyed))


@lru_cache(maxsize=16)
def _decoys(method: Method) -> Described:
    """The points of `datasets.decoys()` are stored: drawing them takes a tenth of a second."""
    points = np.load(Path(__file__).with_name("decoys.npy"))
    return Comparison(method, Freedom()).describe([Shape(outline) for outline in points])
