"""A new user's slips in Python get a message that says what to do."""

import inspect
import sys

import numpy as np
import pytest

import shapeseek as ss


@pytest.mark.parametrize("source", ["leaf.png", np.eye(9), np.eye(9) > 0, np.ones((9, 9, 3))])
def test_a_file_or_an_image_given_to_shape(source):
    with pytest.raises(ss.ShapeError, match="use read"):
        ss.Shape(source)


def test_a_method_in_the_place_of_others():
    with pytest.raises(ss.ShapeError, match='method="partial"'):
        ss.pairwise(ss.datasets.catalogue(2), "partial")


def test_a_missing_extra_is_named_only_when_it_is_needed(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.delitem(sys.modules, "shapeseek.sklearn", raising=False)
    monkeypatch.delitem(vars(ss), "sklearn", raising=False)
    assert "sklearn" in dict(inspect.getmembers(ss))
    with pytest.raises(ModuleNotFoundError, match=r"pip install .*\[sklearn\]"):
        ss.sklearn.ShapeClassifier()
