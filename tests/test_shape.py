import pickle

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, densified, polar

import shapeseek as ss


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "points",
    [
        F.astype(np.int32)[:, None],
        [tuple(point) for point in F],
        F.astype(np.float32),
        np.repeat(F, 2, axis=1)[:, ::2],
        np.asfortranarray(F),
        read_only(F.copy()),
    ],
)
def test_every_layout_gives_the_same_shape(points):
    np.testing.assert_array_equal(ss.Shape(points).points, F)


def test_rows_and_columns_are_swapped_on_request():
    shape = ss.Shape(F[:, ::-1], axes="yx")
    np.testing.assert_array_equal(shape.points, F)
    assert shape.y_down


def filled_square_border():
    mask = np.ones((200, 200), bool)
    mask[1:-1, 1:-1] = False
    return np.argwhere(mask)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([], "no points"),
        ([(1, 2)], "one distinct point"),
        ([(1, 2)] * 5, "one distinct point"),
        ([(0, 0), (1, 1)], "no area"),
        (np.outer(np.linspace(0, 1, 50), [0.3, 0.7]).astype(np.float32), "no area"),
        (np.outer(np.linspace(0, 1, 50), [0.3, 0.7]) + 5e6, "no area"),
        (np.vstack([F, F[::-1]]), "no area"),
        ([(0, 0), (1, np.nan), (1, 1)], "point 1 is not finite"),
        ([(0, 0), (1, 0), (np.inf, 1)], "point 2 is not finite"),
        (F * 1e300, "rescale"),
        (np.ones((5, 3)), "two columns"),
        (F.T, "transpose"),
        ([(0, 0), (1,), (1, 1)], "pairs of real numbers"),
        ([("a", "b")] * 3, "pairs of real numbers"),
        (np.random.default_rng(0).permutation(densified(F, 3)), "not an ordered outline"),
        (np.random.default_rng(0).permutation(blob(0, 5000)), "not an ordered outline"),
        (filled_square_border(), "not an ordered outline"),
    ],
)
def test_what_is_not_an_outline_is_refused_by_name(points, cause):
    with pytest.raises(ss.ShapeError, match=f"^part 7: .*{cause}"):
        ss.Shape(points, id="part 7")


@pytest.mark.parametrize("points", [*AWKWARD.values(), polar(np.tile([1, 0.1], 300))])
def test_awkward_outlines_are_accepted_as_closed(points):
    assert ss.Shape(points, closed=None).closed


def test_far_ends_mean_an_open_curve():
    assert not ss.Shape(polar(np.ones(200))[:100], closed=None).closed


def test_a_shape_cannot_be_changed_from_outside():
    points = F.copy()
    shape = ss.Shape(points, id="f", meta={"size": 3}, y_down=True)
    points[0] = np.nan
    for kept in shape, pickle.loads(pickle.dumps(shape)):
        np.testing.assert_array_equal(kept.points, F)
        assert (kept.id, kept.meta, kept.y_down) == ("f", {"size": 3}, True)
        with pytest.raises(ValueError, match="read-only"):
            kept.points[0] = 1
        with pytest.raises(AttributeError):
            kept.closed = False
