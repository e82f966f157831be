"""A sheet torn into pieces along random fractal cracks."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arguments import number, whole_number
from .._errors import ShapeError
from .._polyline import Curve, Path, curve_of, rows_of, signed_area
from .._shape import Shape
from ._curves import Seed, filtered_noise, smooth_noise

# Points along a crack, for each side length of the square with a mean piece's area.
DENSITY = 128

# A crack's height grows with distance to this power. Tears in paper are close to it.
HURST = 0.75

# A crack wanders over distances up to this many side lengths, and is straight beyond.
LONGEST_WAVE = 1.5

# How many cracks are drawn for a piece; the one that leaves the most compact parts is taken.
TRIES = 4

# Wear varies over about this many points, and tracing noise over this many.
WEAR_WIDTH = 6.0
NOISE_WIDTH = 1.0


class Torn(NamedTuple):
    """Pieces, and which of them were neighbours.

    Attributes
    ----------
    pieces
        Each one turned at random. ``meta["matrix"]`` takes its (x, y, 1) back to the sheet.
    mates
        For the ids of each two neighbours, the share of the shorter outline that they shared.
    """

    pieces: list[Shape]
    mates: dict[tuple[str, str], float]


def tear(
    count: int = 12,
    *,
    sheet: Shape | None = None,
    roughness: float = 0.06,
    wear: float = 0.002,
    noise: float = 0.001,
    uneven: bool = False,
    seed: Seed = 0,
) -> Torn:
    """Tear a sheet into pieces, one crack at a time, and scatter them.

    `roughness`, `wear` and `noise` are shares of the side of a square with a mean piece's area.

    Parameters
    ----------
    count
        How many pieces.
    sheet
        The outline to tear. By default a rectangle that gives pieces about 100 units across.
    roughness
        How far a crack strays from a straight line. At 0 the cuts are straight.
    wear
        The mean depth that is lost from every edge. It varies along the edge, as chips do.
    noise
        The standard deviation of the tracing error in each coordinate.
    uneven
        Tear a piece chosen at random each time, not the largest, which gives pieces of very
        different sizes.
    seed
        A number, or a NumPy generator to draw from.

    Examples
    --------
    >>> pieces, mates = tear(2)
    >>> [piece.id for piece in pieces], list(mates)
    (['piece-000', 'piece-001'], [('piece-000', 'piece-001')])
    """
    count = whole_number("count", count, 1, 100_000)
    for name, value in (("roughness", roughness), ("wear", wear), ("noise", noise)):
        number(name, value, 0, 0.5)
    if sheet is None:
        sheet = Shape(np.sqrt(count) * np.array([(0, 0), (125, 0), (125, 80), (0, 80)]))
    if not sheet.closed:
        raise ShapeError(f"{sheet.id or 'sheet'}: an open curve has no inside to tear")
    rng = np.random.default_rng(seed)
    whole = curve_of(sheet)
    area = signed_area(whole)
    side = np.sqrt(abs(area) / count)
    path = Path(whole if area > 0 else whole[::-1])
    even = np.linspace(0, 1, int(_length(whole) / side * DENSITY), endpoint=False)
    parts, areas = [path.at(np.union1d(even, path.shares[:-1]))], [abs(area)]
    while len(parts) < count:
        odds = np.where(np.array(areas) > side**2 / 4, np.power(areas, 0.25), 0)
        chosen = int(rng.choice(len(parts), p=odds / odds.sum()) if uneven else np.argmax(areas))
        cuts = [_cut(parts[chosen], side, roughness, rng) for _ in range(TRIES)]
        halves = min(cuts, key=lambda two: max(_length(p) ** 2 / signed_area(p) for p in two))
        parts[chosen : chosen + 1] = halves
        areas[chosen : chosen + 1] = map(signed_area, halves)

    parts = [parts[i] for i in rng.permutation(count)]
    ids = [f"piece-{i:03d}" for i in range(count)]
    pieces = []
    for id, part in zip(ids, parts, strict=True):
        centre, turn = part.mean(), np.exp(2j * np.pi * rng.uniform())
        traced = (_damaged(part, wear * side, noise * side, rng) - centre) / turn
        back = [[turn.real, -turn.imag, centre.real], [turn.imag, turn.real, centre.imag]]
        meta = {"matrix": np.array([*back, [0, 0, 1]]).tolist()}
        pieces.append(Shape(rows_of(traced), id=id, meta=meta, y_down=sheet.y_down))
    return Torn(pieces, {(ids[a], ids[b]): share for (a, b), share in _shared(parts).items()})


def _length(closed: Curve) -> float:
    return float(np.abs(closed - np.roll(closed, 1)).sum())


def _cut(part: Curve, side: float, roughness: float, rng: np.random.Generator) -> list[Curve]:
    """The two sides of one crack, which is a graph y(x) in a frame turned at random."""
    turn, centre = np.exp(2j * np.pi * rng.uniform()), part.mean()
    local = (part - centre) / turn
    x = np.arange(local.real.min(), local.real.max(), side / DENSITY)
    y = _fractal(len(x), rng) * roughness * side + rng.uniform(-0.5, 0.5) * local.imag.std()
    height = local.imag - np.interp(local.real, x, y)
    height -= (lift := np.clip(0, *np.quantile(height, (0.2, 0.8))))

    # From left to right the crack enters and leaves in turn; its longest run inside is torn.
    edges = np.flatnonzero((height > 0) != (np.roll(height, -1) > 0))
    after = (edges + 1) % len(part)
    share = height[edges] / (height[edges] - height[after])
    crossings = local[edges] + (local[after] - local[edges]) * share
    runs = np.argsort(crossings.real).reshape(-1, 2)
    enter, leave = runs[np.argmax(np.diff(crossings.real[runs]))]
    inside = (x + 1j * (y + lift))[(x > crossings[enter].real) & (x < crossings[leave].real)]
    crack = np.concatenate([crossings[[enter]], inside, crossings[[leave]]]) * turn + centre
    rim, above = np.roll(part, -after[leave]), (after[enter] - after[leave]) % len(part)
    return [np.concatenate([crack, rim[:above]]), np.concatenate([crack[::-1], rim[above:]])]


def _fractal(count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Fractional Brownian heights with a standard deviation of 1."""
    size = max(count, 4 * DENSITY)
    frequency = np.hypot(np.fft.fftfreq(size), 1 / (LONGEST_WAVE * DENSITY))
    return filtered_noise(frequency ** -(HURST + 0.5), rng).real[:count]


def _damaged(part: Curve, wear: float, noise: float, rng: np.random.Generator) -> Curve:
    inward = 1j * np.exp(1j * np.angle(np.roll(part, -3) - np.roll(part, 3)))
    depth = wear * smooth_noise(len(part), WEAR_WIDTH, rng).real ** 2
    worn: Curve = part + inward * depth + noise * smooth_noise(len(part), NOISE_WIDTH, rng)
    return worn


def _shared(parts: list[Curve]) -> dict[tuple[int, int], float]:
    """Neighbours have the very same vertices along their crack."""
    owners = defaultdict(list)
    for row, part in enumerate(parts):
        for vertex in part.tolist():
            owners[vertex].append(row)
    counts = Counter(pair for rows in owners.values() for pair in combinations(rows, 2))
    return {(a, b): n / min(len(parts[a]), len(parts[b])) for (a, b), n in sorted(counts.items())}
