"""A collection of shapes to search, in memory or on disk."""

from ._index import Index
from ._manifest import is_index

__all__ = ["Index", "is_index"]
