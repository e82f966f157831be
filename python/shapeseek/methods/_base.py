"""What every method has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import lru_cache

from .. import _core
from .._errors import ShapeError
from .._shape import Shape

# The tables of one pair grow with the square of this.
MAX_POINTS = 4096


class Method(ABC):
    """A way to compare two outlines, with its parameters. Methods are frozen dataclasses."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What `method=` calls it."""

    @abstractmethod
    def _build(self) -> _core.Engine:
        """The method in the core."""

    @property
    def _takes_open_curves(self) -> bool:
        return False

    @property
    def _discounts_size(self) -> bool:
        """Whether `scale=False` only multiplies the score by how alike the two sizes are."""
        return True

    @property
    def _max_segment_e(self) -> float:
        """Segments after the best are reported only if their E is at most this."""
        return math.inf

    @property
    def _signatures_from(self) -> float:
        """A search of this many shapes takes its shortlist from their signatures.

        Below it, describing them all takes about a second, once, and nothing can be missed.
        """
        return 3_000

    @property
    def _sketches_from(self) -> float:
        """A search of this many shapes for an open curve takes its shortlist from sketches."""
        return math.inf

    @property
    def _description_bytes(self) -> int:
        """About how much memory one description takes, which bounds how many are cached."""
        return 40_000

    @property
    def _views(self) -> tuple["Method", ...]:
        """Methods that each give one ingredient of this one's score, for diffusion to join."""
        return ()

    @property
    def _engine(self) -> _core.Engine:
        return _engine_of(self)

    def _check(self, shapes: Iterable[Shape]) -> None:
        """Refuse shapes that the method cannot score."""
        if self._takes_open_curves:
            return
        for shape in shapes:
            if not shape.closed:
                raise ShapeError(
                    f"{shape.id or 'shape'}: an open curve has no inside, which {self.name} needs "
                    'as it is set; use method="partial", or read it with closed=True'
                )


@lru_cache(maxsize=64)
def _engine_of(method: Method) -> _core.Engine:
    return method._build()
