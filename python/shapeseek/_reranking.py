"""The `rerank=` option of `pairwise` and `search`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ._arguments import choice
from ._comparison import Comparison

NAMES = ("meta", "transduction", "diffusion")

# How many of a search's best hits are re-ranked. More shows more of their neighbourhoods, at a
# cost that grows with its square.
DEPTH = 200


def check(name: str | None) -> None:
    if name is not None:
        choice("rerank", name, NAMES)


def reranked(
    name: str,
    comparison: Comparison,
    matrix: Callable[[Comparison], NDArray[np.float32]],
    row: int | None = None,
) -> NDArray[np.float32]:
    """New scores for a collection, or for one row of it. `matrix` scores all of its pairs."""
    from . import rerank

    views = comparison.method._views if name == "diffusion" else ()
    scores = [matrix(replace(comparison, method=method)) for method in (*views, comparison.method)]
    return np.asarray(getattr(rerank, name)(scores if views else scores[0], row=row), np.float32)
