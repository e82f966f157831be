"""What each picture shows, as strokes that matplotlib and SVG both draw.

Points are x + iy. The colours are Okabe and Ito's, which colour-blind readers can tell apart, and
what is matched also differs from what is not by weight and dashes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .._polyline import Curve, Path, curve_of
from .._shape import Shape
from ..methods._join import Join

if TYPE_CHECKING:
    from .._results import Match, Segment

BLUE, ORANGE, GREEN, PINK, SKY, VERMILION = SEGMENT_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73"),
    *("#cc79a7", "#56b4e9", "#d55e00"),
)
INK, GREY, PALE, PALE_BLUE = "#333333", "#8c8c8c", "#e6e6e6", "#cfe8f7"

# An outline is drawn through at most this many points: more than a picture has pixels for.
DRAWN_POINTS = 1000

# Along a whole outline: how many points the deviation is measured at, and how many are linked.
MEASURED_POINTS, LINKS = 240, 16


@dataclass(frozen=True, eq=False)
class Stroke:
    """Lines of one style: a row of `lines` is one polyline. Widths are in typographic points."""

    lines: Curve
    colour: str
    width: float
    fill: str | None = None
    dashed: bool = False
    deviation: NDArray[np.float64] | None = None  # at each point of a single line


@dataclass(frozen=True, eq=False)
class Scene:
    """Strokes, from the back to the front."""

    strokes: Sequence[Stroke]
    y_down: bool = False

    def bounds(self) -> tuple[complex, complex]:
        """The corners with the least x and y, and the greatest."""
        return _bounds(np.concatenate([stroke.lines.ravel() for stroke in self.strokes]))

    def fitted(self, centre: complex, size: float) -> Scene:
        """The same picture with y up, in the square of side `size` around `centre`."""
        low, high = self.bounds()
        factor = size / max((high - low).real, (high - low).imag)
        return Scene(
            [
                replace(
                    s, lines=_upright(s.lines - (low + high) / 2, self.y_down) * factor + centre
                )
                for s in self.strokes
            ]
        )


def is_join(match: Match) -> bool:
    return isinstance(match.method, Join)


def traced(shape: Shape) -> Scene:
    """One shape, in its own coordinates."""
    return Scene([_body(shape, BLUE, 1.3)], bool(shape.y_down))


def overlay(match: Match) -> Scene:
    """The first shape posed on the second, in the second's coordinates.

    A whisker runs from each matched point to the nearest point of the second outline. Two pieces
    that join are both filled instead.
    """
    body, path = _body(match.shape), _path(match.query)
    (xx, xy, x0), (yx, yy, y0) = match.matrix[:2].tolist()

    def posed(curve: Curve) -> Curve:
        return curve.real * complex(xx, yx) + curve.imag * complex(xy, yy) + complex(x0, y0)

    spans = [segment.query_span for segment in _stretches(match)]
    if is_join(match):
        piece = Stroke(posed(_thinned(path.vertices))[None], GREY, 0.8, PALE_BLUE)
        seams = (posed(_thinned(path.run(*_extent(span, path.closed)))) for span in spans)
        strokes = [body, piece, *(Stroke(seam[None], BLUE, 2) for seam in seams)]
        return Scene(strokes, _frames(match)[1])
    rest = [posed(_thinned(path.run(*gap))) for gap in _gaps(spans, path.closed)]
    strokes = [body, *(Stroke(line[None], INK, 0.9, dashed=True) for line in rest)]
    for span in spans:
        start, share = _extent(span, path.closed)
        count = 2 + round(share * MEASURED_POINTS)
        points = posed(path.at(start + np.linspace(0, share, count)))
        whiskers = np.stack([points, _nearest(points, body.lines[0])], axis=1)
        line = posed(_thinned(path.run(start, share)))
        along = Path(line, closed=False).shares if share > 0 else np.zeros(len(line))
        deviation = np.interp(along, np.linspace(0, 1, count), np.abs(np.diff(whiskers))[:, 0])
        strokes += [
            Stroke(whiskers, VERMILION, 0.7),
            Stroke(line[None], BLUE, 2, None, False, deviation),
        ]
    return Scene(strokes, _frames(match)[1])


def side_by_side(match: Match) -> Scene:
    """Both shapes as drawn, at matching sizes, with a colour for each matched stretch."""
    shapes, frames = (match.query, match.shape), _frames(match)
    boxes = [_bounds(curve_of(shape)) for shape in shapes]
    sizes = [match.scale * (boxes[0][1] - boxes[0][0]), boxes[1][1] - boxes[1][0]]
    unit = max(abs(size) for size in sizes)

    def placed(side: int, curve: Curve) -> Curve:
        centred = _upright(curve - sum(boxes[side]) / 2, frames[side])
        offset = (sizes[side].real / unit / 2 + 0.12) * (1 if side else -1)
        return centred * ((1 if side else match.scale) / unit) + offset

    bodies = [_body(shape) for shape in shapes]
    strokes = [replace(body, lines=placed(side, body.lines)) for side, body in enumerate(bodies)]
    paths, step = [_path(shape) for shape in shapes], max(len(match.pairs) // LINKS, 1)
    for segment, colour in zip(_stretches(match), cycle(SEGMENT_COLOURS)):
        linked = segment.pairs[step // 2 :: step] @ np.array([1, 1j])
        ends = [placed(side, linked[:, side]) for side in (0, 1)]
        strokes.append(Stroke(np.stack(ends, axis=1), colour, 0.4))
        for side, span in enumerate((segment.query_span, segment.span)):
            stretch = _thinned(paths[side].run(*_extent(span, paths[side].closed)))
            strokes.append(Stroke(placed(side, stretch)[None], colour, 2.2))
    return Scene(strokes)


def _stretches(match: Match) -> list[Segment]:
    """The segments that have a length."""
    return [segment for segment in match.segments if len(segment.pairs) > 1]


def _body(shape: Shape, colour: str = GREY, width: float = 0.8) -> Stroke:
    line = _thinned(_path(shape).vertices)[None]
    return Stroke(line, colour, width, PALE) if shape.closed else Stroke(line, colour, 1.5)


def _path(shape: Shape) -> Path:
    return Path(curve_of(shape), closed=shape.closed)


def _thinned(line: Curve) -> Curve:
    return line if len(line) <= DRAWN_POINTS else Path(line, closed=False).even(DRAWN_POINTS)


def _frames(match: Match) -> tuple[bool, bool]:
    """Whether y runs down, for each shape. Bare points follow the other shape."""
    first, second = match.query.y_down, match.shape.y_down
    return bool(second if first is None else first), bool(first if second is None else second)


def _upright(curve: Curve, y_down: bool) -> Curve:
    return curve.conj() if y_down else curve


def _bounds(points: Curve) -> tuple[complex, complex]:
    x, y = points.real, points.imag
    return complex(x.min(), y.min()), complex(x.max(), y.max())


def _extent(span: tuple[float, float], closed: bool) -> tuple[float, float]:
    """A span's start and length."""
    start, end = span
    return (start, (end - start) % 1 or 1.0) if closed else (min(span), abs(end - start))


def _gaps(spans: Sequence[tuple[float, float]], closed: bool) -> Iterator[tuple[float, float]]:
    """The start and length of each stretch that no span covers."""
    extents = sorted(_extent(span, closed) for span in spans)
    reached = max([0.0, *(start + share - 1 for start, share in extents)])
    for start, share in [*extents, (1.0, 0.0)]:
        if start > reached:
            yield reached, start - reached
        reached = max(reached, start + share)


def _nearest(points: Curve, line: Curve) -> Curve:
    """The point of a polyline that is nearest to each of `points`."""
    steps = np.diff(line)
    starts, steps = line[:-1][steps != 0], steps[steps != 0]
    # In each edge's own frame it runs from 0 to 1.
    local = (points[:, None] - starts) * (1 / steps)
    along = local.real.clip(0, 1)
    edges = (((local.real - along) ** 2 + local.imag**2) * np.abs(steps) ** 2).argmin(axis=1)
    nearest: Curve = starts[edges] + steps[edges] * along[np.arange(len(points)), edges]
    return nearest
