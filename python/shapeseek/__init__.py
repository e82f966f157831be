"""Match 2D outlines: which shape, which parts, what pose, and how unlikely by chance."""

from ._errors import ShapeError, ShapeWarning
from ._shape import Shape

__all__ = ["Shape", "ShapeError", "ShapeWarning"]
