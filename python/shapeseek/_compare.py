"""`match` and `pairwise`."""

import numpy as np
from numpy.typing import NDArray

from ._background import Chance
from ._comparison import Comparison, Freedom
from ._progress import Progress
from ._results import Match
from .io import Source, read, read_one
from .methods import Method, resolve


def match(
    a: Source,
    b: Source,
    method: str | Method = "auto",
    *,
    mirror: bool = True,
    rotation: bool = True,
    scale: bool = True,
    background: Source | None = None,
    threads: int | None = None,
) -> Match:
    """Compare two shapes: how alike, which parts, in what pose, and how unlikely by chance.

    Parameters
    ----------
    a, b
        Shapes, or anything that `read` turns into one. The pose takes `a` onto `b`.
    method
        A name, or an object from `shapeseek.methods` that holds its parameters.
    mirror, rotation, scale
        Whether `a` may be flipped, turned, resized.
    background
        The shapes that count as unrelated, for the p-value. By default, generated silhouettes
        of many kinds, against which any two members of one family are significant.
    threads
        The most threads to score the background on. By default, one a core.

    Examples
    --------
    >>> flag = [(0, 0), (1, 0), (1, 4), (5, 5), (1, 7), (0, 7)]
    >>> found = match(flag, [(-2 * y, 2 * x) for x, y in flag])
    >>> round(found.score, 3), round(found.angle), round(found.scale, 2), found.mirrored
    (1.0, 90, 2.0, False)
    """
    first, second = read_one(a), read_one(b)
    chosen = resolve(method, any_open=not (first.closed and second.closed))
    comparison = Comparison(chosen, Freedom(bool(mirror), bool(rotation), bool(scale)), threads)
    query = comparison.describe([first])
    score = float(comparison.matrix(query, comparison.describe([second]))[0, 0])
    chance = Chance.measure(comparison, query, background)
    return Match._scored(first, [(second, score)], comparison, chance, searched=1)[0]


def pairwise(
    shapes: Source,
    others: Source | None = None,
    method: str | Method = "auto",
    *,
    mirror: bool = True,
    rotation: bool = True,
    scale: bool = True,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[np.float32]:
    """The score of every shape against every other, as a matrix with a row for each of `shapes`.

    Parameters
    ----------
    shapes, others
        Anything that `read` takes. Without `others`, `shapes` are compared with each other.
    method, mirror, rotation, scale
        As in `match`.
    threads
        The most threads to use. By default, one a core. Scores do not depend on it.
    progress
        `True` for a bar on stderr, or a function of (done, total).

    Examples
    --------
    >>> from shapeseek import datasets
    >>> pairwise(datasets.catalogue(4)).shape
    (4, 4)
    """
    rows = read(shapes, threads=threads)
    columns = None if others is None else read(others, threads=threads)
    chosen = resolve(method, any_open=not all(s.closed for s in (*rows, *(columns or ()))))
    freedom = Freedom(bool(mirror), bool(rotation), bool(scale))
    comparison = Comparison(chosen, freedom, threads, progress)
    targets = None if columns is None else comparison.describe(columns)
    return comparison.matrix(comparison.describe(rows), targets)
