"""The parameters of the method behind `joins`."""

from collections.abc import Iterable
from dataclasses import dataclass

from .. import _core
from .._errors import ShapeError
from .._shape import Shape
from ._base import Method


@dataclass(frozen=True, kw_only=True)
class Join(Method):
    """How `joins` compared one collection of pieces. It has no use apart from that collection.

    Attributes
    ----------
    girth
        The length round a typical piece, in the pieces' units.
    points
        Points round such a piece.
    gap
        The space that was expected between two mates' edges, in the pieces' units.
    """

    girth: float
    points: int
    gap: float

    @property
    def name(self) -> str:
        return "join"

    def _build(self) -> _core.Engine:
        return _core.join_engine(self)

    def _check(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            if not shape.closed:
                raise ShapeError(
                    f"{shape.id or 'piece'}: an open curve has no inside to keep clear of a mate; "
                    "read it with closed=True"
                )
