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
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import datasets as datasets
    from . import descriptors as descriptors
    from . import io as io
    from . import kernels as kernels
    from . import methods as methods
    from . import reference as reference
    from . import report as report
    from . import rerank as rerank
    from . import sklearn as sklearn
    from . import stats as stats
    from ._embed import embed as embed
    from ._errors import ShapeError as ShapeError
    from ._errors import ShapeWarning as ShapeWarning
    from ._evaluate import evaluate as evaluate
    from ._joins import joins as joins
    from ._match import match as match
    from ._neighbours import neighbours as neighbours
    from ._pairwise import pairwise as pairwise
    from ._results import Match as Match
    from ._results import Matches as Matches
    from ._results import Segment as Segment
    from ._shape import Shape as Shape
    from .index import Index as Index
    from .io import read as read

    __version__: str

# Where each public name lives. All load on first use, so `shapeseek --help` needs no NumPy.
_HOMES = {
    "Index": ".index",
    "Match": "._results",
    "Matches": "._results",
    "Segment": "._results",
    "Shape": "._shape",
    "ShapeError": "._errors",
    "ShapeWarning": "._errors",
    "embed": "._embed",
    "evaluate": "._evaluate",
    "joins": "._joins",
    "match": "._match",
    "neighbours": "._neighbours",
    "pairwise": "._pairwise",
    "read": ".io",
}
_SUBMODULES = (
    "datasets",
    "descriptors",
    "io",
    "kernels",
    "methods",
    "reference",
    "report",
    "rerank",
    "sklearn",
    "stats",
)

if not TYPE_CHECKING:  # a type checker that saw these would accept any name
    __all__ = [*_HOMES, "__version__"]

    def __getattr__(name):
        if name in _HOMES:
            value = getattr(import_module(_HOMES[name], __name__), name)
        elif name in _SUBMODULES:
            value = import_module(f".{name}", __name__)
        elif name == "__version__":
            value = import_module("._core", __name__).VERSION
        else:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__():
        return [*__all__, *_SUBMODULES]
