"""`match`: one shape against another."""

from ._background import Background
from ._comparison import Comparison, Freedom
from ._results import Match
from .io import Source, read_one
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
    comparison = Comparison(chosen, Freedom.checked(mirror, rotation, scale), threads)
    unrelated, score = Background.given(comparison, background), comparison.score(first, second)
    return Match._scored(first, [(second, score)], comparison, unrelated, searched=1)[0]
