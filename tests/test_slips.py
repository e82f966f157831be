"""A new user's slips in Python get a message that says what to do."""

import inspect
import io
import sys

import numpy as np
import pytest
from awkward import F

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
    with pytest.raises(ss.ShapeError, match="write method="):
        ss.pairwise(ss.datasets.catalogue(2), ss.methods.Partial())


@pytest.mark.parametrize("value", ["no", None, 0.5, np.array([1, 0])])
@pytest.mark.parametrize("option", ["mirror", "rotation", "scale"])
def test_a_switch_is_true_or_false(option, value):
    for call in ss.match, ss.pairwise, lambda a, b, **options: ss.Index(b).search(a, **options):
        with pytest.raises(ss.ShapeError, match=f"{option} must be True or False"):
            call(F, F, **{option: value})


@pytest.mark.parametrize("off", [False, 0, np.False_])
def test_any_kind_of_false_is_off(off):
    assert ss.match(F, F * [-1, 1], mirror=off).score < 0.9


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: ss.Shape(F, closed="no"), "closed must be True or False"),
        (lambda: ss.Shape(F, y_down="up"), "y_down must be True or False"),
        (lambda: ss.Shape(F, meta="oak"), "meta must be a dict"),
        (lambda: ss.Shape(ss.Shape(F), id="f"), "renamed"),
        (lambda: ss.read(np.ma.masked_greater(F, 75)), "masked"),
        (lambda: ss.read(io.StringIO("0,0\n4,0\n0,3\n")), "give its path"),
        (lambda: ss.Index(io.StringIO("0,0\n4,0\n0,3\n")), "give its path"),
        (lambda: ss.read([io.BytesIO(b"GIF89a")]), "give its path"),
        (lambda: ss.evaluate(np.eye(3), {"a": 1, "b": 1, "c": 2}), "must be a list"),
        (lambda: ss.datasets.catalogue(-1), "whole number"),
        (lambda: ss.pairwise([F], out="nowhere/scores.npy"), "folder does not exist"),
        (lambda: ss.stats.fit_gumbel("scores.csv"), "must be numbers"),
        (lambda: ss.descriptors.local_features(F, "whole"), "must be SmithWaterman"),
        (lambda: ss.descriptors.local_similarities(F, F, "whole"), "must be SmithWaterman"),
        (lambda: ss.descriptors.inner_distances(F, ss.methods.Whole()), "must be Global"),
        (lambda: ss.descriptors.turning_features(F, "partial"), "must be Partial"),
    ],
)
def test_other_slips(slip, advice):
    with pytest.raises(ss.ShapeError, match=advice):
        slip()
