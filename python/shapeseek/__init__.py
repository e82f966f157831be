"""Match 2D outlines: which shape, which parts, what pose, and how unlikely by chance.

Examples
--------
>>> import shapeseek as ss
>>> index = ss.Index(ss.datasets.catalogue(60))
>>> query = ss.datasets.pose(ss.datasets.key(3), angle=40, scale=2)
>>> best = index.search(query, k=3)[0]
>>> best.id, round(best.angle), best.e_value < 0.05
('key-003', -40, True)
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ._compare import match, pairwise
from ._core import VERSION as __version__
from ._errors import ShapeError, ShapeWarning
from ._evaluate import evaluate
from ._results import Match, Matches, Segment
from ._shape import Shape
from .index import Index
from .io import read

if TYPE_CHECKING:
    from . import datasets as datasets
    from . import descriptors as descriptors
    from . import kernels as kernels
    from . import methods as methods
    from . import reference as reference
    from . import rerank as rerank
    from . import stats as stats

__all__ = [
    "Index",
    "Match",
    "Matches",
    "Segment",
    "Shape",
    "ShapeError",
    "ShapeWarning",
    "__version__",
    "evaluate",
    "match",
    "pairwise",
    "read",
]

_SUBMODULES = ("datasets", "descriptors", "kernels", "methods", "reference", "rerank", "stats")


def __getattr__(name: str) -> ModuleType:
    if name in _SUBMODULES:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES]
