"""What a comparison returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from ._background import Background, Chance, Significance
from ._cached import cached_property
from ._comparison import Comparison, Freedom
from ._extras import require
from ._shape import Shape
from .methods import Method

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class Segment:
    """A stretch of the first shape that matches a stretch of the second.

    Attributes
    ----------
    query_span, span
        Where it starts and ends on the first and the second shape, as shares of the length from
        the shape's first point, in the order of its points. It ends before it starts if it runs
        through that first point.
    pairs
        (n, 2, 2): a point on the first shape and its partner on the second.
    score
        The raw score, in the method's own units.
    e_value
        The paper's E = K m n exp(-lambda S): how many segments this good to expect by chance in
        one pair, with K and lambda fitted for this query.
    """

    query_span: tuple[float, float]
    span: tuple[float, float]
    pairs: NDArray[np.float64] = field(repr=False)
    score: float
    e_value: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """The part of a `Match` that takes a traceback."""

    segments: tuple[Segment, ...]
    matrix: NDArray[np.float64]
    angle: float
    scale: float
    mirrored: bool
    coverage: tuple[float, float]
    rms: float

    @classmethod
    def from_core(cls, found: Mapping[str, Any], chance: Chance) -> Explanation:
        segments = []
        for score, pairs, query_span, span in found["segments"]:
            expected = float(chance.plain.expected(score / found["perfect"]))
            segments.append(Segment(query_span, span, _frozen(pairs), score, expected))
        pose = (found[name] for name in ("angle", "scale", "mirrored", "coverage", "rms"))
        return cls(tuple(segments), _frozen(found["matrix"]), *pose)


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """How one shape matches another.

    The p-value, the segments and the pose are worked out on first use.

    Attributes
    ----------
    query, shape
        The first shape and the second. In a search, the second is the one found.
    score
        From 0 to 1; higher is more alike, and a copy scores 1.
    method
        The method that compared them.
    rerank_score
        What set the order of a re-ranked search; otherwise `None`.
    """

    query: Shape
    shape: Shape
    score: float
    method: Method
    _freedom: Freedom
    _significance: Significance
    rerank_score: float | None = None

    @classmethod
    def _scored(
        cls,
        query: Shape,
        hits: Sequence[tuple[Shape, float]],
        comparison: Comparison,
        chance: Chance | Background,
        searched: int,
    ) -> list[Match]:
        significance = Significance(query, [score for _, score in hits], chance, searched)
        how = comparison.method, comparison.freedom, significance
        return [cls(query, shape, score, *how) for shape, score in hits]

    @property
    def _chance(self) -> Chance:
        return self._significance.chance

    @cached_property
    def _explanation(self) -> Explanation:
        floor = self._chance.plain.threshold(self.method._max_segment_e)
        found = self.method._engine.explain(self.query, self.shape, self._freedom, floor)
        return Explanation.from_core(found, self._chance)

    @property
    def query_id(self) -> str | None:
        """The first shape's id."""
        return self.query.id

    @property
    def id(self) -> str | None:
        """The second shape's id."""
        return self.shape.id

    @property
    def meta(self) -> Mapping[str, Any]:
        """The second shape's metadata."""
        return self.shape.meta

    @property
    def p_value(self) -> float:
        """The chance that one unrelated shape, drawn from the background, scores this well."""
        return self._significance.p_values[self.score]

    @property
    def e_value(self) -> float:
        """How many chance matches this good to expect among all the shapes that were searched."""
        return self.p_value * self._significance.searched

    @property
    def background(self) -> str:
        """What counted as unrelated: ``"index"``, ``"decoys"`` or ``"given"``."""
        return self._chance.background

    @property
    def segments(self) -> tuple[Segment, ...]:
        """The matched stretches, best first. No two share a point."""
        return self._explanation.segments

    @property
    def pairs(self) -> NDArray[np.float64]:
        """(n, 2, 2): a point on the first shape and its partner on the second."""
        return np.concatenate([np.empty((0, 2, 2)), *(segment.pairs for segment in self.segments)])

    @property
    def matrix(self) -> NDArray[np.float64]:
        """3 x 3: takes the first shape's (x, y, 1) onto the second, in raw coordinates."""
        return self._explanation.matrix

    @property
    def mirrored(self) -> bool:
        """Whether the shapes are mirror images as drawn. The pose flips x first, if so."""
        return self._explanation.mirrored

    @property
    def angle(self) -> float:
        """Degrees, -180 to 180, by which the pose then turns, from +x toward +y of the second."""
        return self._explanation.angle

    @property
    def scale(self) -> float:
        """The factor by which the pose resizes the first shape."""
        return self._explanation.scale

    @property
    def coverage(self) -> tuple[float, float]:
        """The matched share of the first outline, and of the second."""
        return self._explanation.coverage

    @property
    def rms(self) -> float:
        """The root-mean-square residual of the pose, in the second shape's units."""
        return self._explanation.rms

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain lists and numbers."""
        segments = [{**vars(part), "pairs": part.pairs.tolist()} for part in self.segments]
        return {
            **self._summary(),
            "coverage": self.coverage,
            "matrix": self.matrix.tolist(),
            "pairs": self.pairs.tolist(),
            "segments": segments,
            "meta": dict(self.meta),
        }

    def plot(
        self,
        kind: Literal["pair", "overlay", "scores", "alignment"] = "pair",
        *,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw the match on matplotlib axes, by default those of a new figure, and return them.

        Parameters
        ----------
        kind
            ``"pair"``: the shapes side by side, with matched stretches and correspondences.
            ``"overlay"``: the first posed on the second, coloured by how far it deviates.
            ``"scores"``: this score among those of chance. ``"alignment"``: Smith-Waterman's H.
        """
        from .report._plots import plot_match

        return plot_match(self, kind, ax)

    def _repr_html_(self) -> str:
        return Matches([self])._repr_html_()

    def _summary(self) -> dict[str, Any]:
        return {**{name: getattr(self, name) for name in _SUMMARY}, "method": self.method.name}

    def _row(self) -> dict[str, Any]:
        """One value a column. Metadata that shares a field's name is prefixed with ``meta_``."""
        row = self._summary()
        row["query_coverage"], row["coverage"] = self.coverage
        for key, value in self.meta.items():
            column = str(key)
            while column in row:
                column = f"meta_{column}"
            row[column] = value
        return row

    def __repr__(self) -> str:
        return (
            f"<Match {self.query_id!r} to {self.id!r}: score {self.score:.3f}, "
            f"p {self.p_value:.2g}, e {self.e_value:.2g}>"
        )


_SUMMARY = (
    *("query_id", "id", "score", "p_value", "e_value", "rerank_score"),
    *("angle", "scale", "mirrored", "rms", "background"),
)
_COLUMNS = (*_SUMMARY, "method", "query_coverage", "coverage")


class Matches(Sequence[Match]):
    """Matches, best first."""

    def __init__(self, matches: Iterable[Match] = ()) -> None:
        self._matches = tuple(matches)

    def __len__(self) -> int:
        return len(self._matches)

    @overload
    def __getitem__(self, at: int) -> Match: ...
    @overload
    def __getitem__(self, at: slice) -> Matches: ...
    def __getitem__(self, at: int | slice) -> Match | Matches:
        return Matches(self._matches[at]) if isinstance(at, slice) else self._matches[at]

    def __repr__(self) -> str:
        return "Matches([" + "".join(f"\n  {match!r}," for match in self) + "\n])"

    def _repr_html_(self) -> str:
        from .report._page import notebook_matches

        return notebook_matches(self)

    def plot(self, *, columns: int | None = None, ax: Axes | None = None) -> Axes:
        """Draw the query on each match, in rows of `columns` on one pair of matplotlib axes."""
        from .report._plots import plot_matches

        return plot_matches(self, columns, ax)

    def to_pandas(self) -> pd.DataFrame:
        """A row for each match, and a column for each field and each key of the metadata."""
        pandas = require("pandas", extra="pandas")
        rows = [match._row() for match in self]
        frame: pd.DataFrame = pandas.DataFrame(rows, columns=None if rows else _COLUMNS)
        return frame


def _frozen(array: NDArray[np.float64]) -> NDArray[np.float64]:
    array.flags.writeable = False
    return array
