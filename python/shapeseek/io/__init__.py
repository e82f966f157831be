"""Reading and writing outlines."""

from ._read import Source, read, read_one
from ._shapes import Omission, Shapes
from ._write import write

__all__ = ["Omission", "Shapes", "Source", "read", "read_one", "write"]
