"""`ShapeClassifier`."""

from __future__ import annotations

import math
from itertools import cycle
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from .. import datasets
from .._arguments import number, whole_number
from .._errors import ShapeError
from .._results import Matches
from .._shape import Shape
from ..index import Index
from ..io import Source, read
from ..methods import Method, resolve
from ._samples import shapes_of

# Shapes of one class in the default background: with the decoys, half of the share that a fit
# censors. Fewer would say less about how alike the user's classes are.
OF_EACH_CLASS = 6


class ShapeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Give a shape the class of the training shapes that match it best.

    Parameters
    ----------
    n_neighbors
        How many matches vote, each with the weight of its score.
    method
        A name, or an object from `shapeseek.methods`.
    max_e
        Only matches with an e-value up to this vote, and a shape with none is "none of these".
        By default every shape gets a class.
    unknown
        The label for "none of these". By default ``"unknown"``, or -1 if the classes are numbers.
    background
        The shapes that count as unrelated. By default, with `max_e`, a few of each class among
        generated decoys: a training set of few classes is mostly relatives, not chance.
    mirror, rotation, scale, threads
        As in `Index.search`.

    Attributes
    ----------
    classes_
        The labels seen in `fit`, sorted.
    """

    def __init__(
        self,
        n_neighbors: int = 1,
        *,
        method: str | Method = "auto",
        max_e: float | None = None,
        unknown: object = None,
        mirror: bool = True,
        rotation: bool = True,
        scale: bool = True,
        background: Source | None = None,
        threads: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.method = method
        self.max_e = max_e
        self.unknown = unknown
        self.mirror = mirror
        self.rotation = rotation
        self.scale = scale
        self.background = background
        self.threads = threads

    def fit(self, X: Source, y: ArrayLike) -> Self:
        """Remember the shapes `X` and their classes `y`."""
        whole_number("n_neighbors", self.n_neighbors, 1)
        resolve(self.method)
        shapes, labels = shapes_of(X, self.threads), column_or_1d(y, warn=True)
        if not shapes or len(labels) != len(shapes):
            raise ShapeError(f"there are {len(labels):,} labels for {len(shapes):,} shapes")
        check_classification_targets(labels)
        self.classes_, self._class_of_row = np.unique(labels, return_inverse=True)
        self._labels()
        # Ids may repeat, as they do in a bootstrap sample, so each shape goes by its row.
        shapes = [shape.renamed(str(row)) for row, shape in enumerate(shapes)]
        self._index = Index(shapes)
        self._background: list[Shape] | None = None
        if self.background is not None:
            self._background = read(self.background)
        elif self.max_e is not None:
            self._background = _strangers(shapes, self._class_of_row)
        return self

    def search(self, X: Source) -> list[Matches]:
        """The neighbours of each shape, to see why it got its class. Ids are rows of `fit`'s X."""
        check_is_fitted(self)
        names = ("mirror", "rotation", "scale", "threads")
        options = {name: getattr(self, name) for name in names}
        options["background"] = self._background
        shapes, found = shapes_of(X, self.threads), dict[Shape, Matches]()
        # Apart, or one open curve would change the method that "auto" picks for the rest.
        for closed in {shape.closed for shape in shapes}:
            alike = [shape for shape in shapes if shape.closed == closed]
            hits = self._index.search_many(alike, self.n_neighbors, self.method, **options)
            found.update(zip(alike, hits, strict=True))
        return [found[shape] for shape in shapes]

    def predict(self, X: Source) -> NDArray[Any]:
        """The class of each shape, or `unknown`."""
        votes = self._votes(X)
        found: NDArray[Any] = self._labels()[np.where(votes.any(axis=1), votes.argmax(axis=1), -1)]
        return found

    def predict_proba(self, X: Source) -> NDArray[np.float64]:
        """Each class's share of the votes, in the order of `classes_`; equal if there are none."""
        votes = self._votes(X)
        votes[~votes.any(axis=1)] = 1
        shares: NDArray[np.float64] = votes / votes.sum(axis=1, keepdims=True)
        return shares

    def _votes(self, X: Source) -> NDArray[np.float64]:
        found = self.search(X)
        votes = np.zeros((len(found), len(self.classes_)))
        for row, matches in zip(votes, found, strict=True):
            for match in matches:
                if self.max_e is None or match.e_value <= self.max_e:
                    # A score of 0 still votes, so that no votes means "none of these".
                    row[self._class_of_row[int(str(match.id))]] += max(match.score, 1e-9)
        return votes

    def _labels(self) -> NDArray[Any]:
        """The classes and then, if it can be given, the label for "none of these"."""
        classes: NDArray[Any] = self.classes_
        if self.max_e is None:
            return classes
        number("max_e", self.max_e, 0, math.inf)
        named = isinstance(classes[0], str)
        unknown: Any = ("unknown" if named else -1) if self.unknown is None else self.unknown
        if unknown in classes.tolist():
            raise ShapeError(f"{unknown!r} is one of the classes: set unknown= to another label")
        # NumPy would turn numbers into text to hold both.
        mixed = named != isinstance(unknown, str)
        return np.array([*classes.tolist(), unknown], dtype=object if mixed else None)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


def _strangers(shapes: list[Shape], classes: NDArray[np.intp]) -> list[Shape]:
    """A background in which any query has few relatives."""
    rows = (np.flatnonzero(classes == at)[:OF_EACH_CLASS] for at in range(classes.max() + 1))
    some = [shapes[row] for row in np.concatenate(list(rows))]
    # With scale=False, a decoy of quite another size would score nothing.
    return some + [
        datasets.pose(decoy, angle=0, scale=_size(shape) / _size(decoy), shift=(0, 0))
        for decoy, shape in zip(datasets.decoys(), cycle(some))
    ]


def _size(shape: Shape) -> float:
    return float(np.linalg.norm(shape.points.std(axis=0)))
