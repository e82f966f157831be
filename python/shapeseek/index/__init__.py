"""A collection of shapes to search."""

from ._index import Index

__all__ = ["Index"]
