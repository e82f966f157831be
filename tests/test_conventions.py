"""What holds for every method."""

import pickle

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, densified, outlines, polar, posed
from hypothesis import given, settings
from hypothesis import strategies as st

import shapeseek as ss

few = settings(max_examples=8)


def score(a, b, method, **options):
    return float(ss.pairwise([a], [b], method, **options)[0, 0])


def apply(matrix, points):
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def rewritten(points):
    """The same outline, as people might hand it over."""
    return [
        np.roll(points, 2, axis=0),
        points[::-1],
        densified(points, 7),
        np.repeat(points, 2, axis=0),
        np.vstack([points, points[:1]]),
        points * 1e-6,
        points * 1e9,
        points + np.array([4e6, 7e6]),
        points.astype(np.float32),
        posed(np.roll(points, 1, axis=0), 37, 1.7, (5, -3)),
    ]


@pytest.mark.parametrize("name", AWKWARD)
def test_a_copy_scores_one_however_it_is_written(method, name):
    copies = [ss.Shape(points) for points in rewritten(AWKWARD[name])]
    for mirror in (True, False):
        scores = ss.pairwise([AWKWARD[name]], copies, method, mirror=mirror)
        np.testing.assert_allclose(scores, 1, atol=0.01)


@few
@given(outlines, outlines)
def test_a_score_does_not_move_with_start_direction_density_or_pose(method, a, b):
    expected = score(a, b, method)
    for scores in ss.pairwise(rewritten(a), [b], method), ss.pairwise([a], rewritten(b), method):
        np.testing.assert_allclose(scores, expected, atol=0.01)


def test_awkward_outlines_get_scores_and_finite_explanations(method):
    shapes = [ss.Shape(points, id=name) for name, points in AWKWARD.items()]
    scores = ss.pairwise(shapes, method=method)
    assert ((scores >= 0) & (scores <= 1)).all()
    for query in shapes[::3]:
        for found in ss.Index(shapes).search(query, k=len(shapes), method=method):
            assert np.isfinite([found.angle, found.rms, *found.matrix.flat]).all()
            assert found.scale > 0
            assert 0 < found.p_value <= 1
            assert all(0 <= share <= 1 for share in found.coverage)


@few
@given(outlines, st.floats(-179, 179), st.floats(0.01, 100), st.booleans())
def test_the_pose_of_a_copy_is_found(method, points, angle, scale, mirrored):
    moved = posed(points, angle, scale, (30, -8), mirrored)
    found = ss.match(points, moved[::-1], method)
    assert found.score == pytest.approx(1, abs=0.01)
    assert found.mirrored == mirrored
    assert found.angle == pytest.approx(angle, abs=0.5)
    assert found.scale == pytest.approx(scale, rel=0.01)
    assert min(found.coverage) > 0.9
    assert found.rms < 0.01 * scale
    np.testing.assert_allclose(apply(found.matrix, points), moved, atol=0.02 * scale)
    pairs = found.pairs
    np.testing.assert_allclose(apply(found.matrix, pairs[:, 0]), pairs[:, 1], atol=0.05 * scale)


def test_a_mirror_image_needs_mirror(method):
    image = posed(F, mirrored=True)
    free, fixed = ss.match(F, image, method), ss.match(F, image, method, mirror=False)
    assert free.score == pytest.approx(1, abs=0.01)
    assert free.mirrored
    assert fixed.score < 0.9
    assert not fixed.mirrored


@pytest.mark.parametrize("corners", [3, 4, 5, 8, 200])
def test_a_symmetric_shape_is_not_its_own_mirror_image(method, corners):
    polygon = polar(np.ones(corners)) * [1.2, 1]
    assert not ss.match(polygon, polygon, method).mirrored
    assert not ss.match(polygon, posed(polygon, 37, 1.7), method).mirrored


def test_a_six_is_not_a_nine_without_rotation(method):
    assert score(F, F * 2 + 5, method, rotation=False) == pytest.approx(1, abs=0.01)
    assert score(F, F * [-1, 1], method, rotation=False) == pytest.approx(1, abs=0.01)
    for angle in (90, 180):
        found = ss.match(F, posed(F, angle), method, rotation=False)
        assert found.score < 0.85
        assert found.angle == 0


def test_a_small_nut_is_not_a_large_one_without_scale(method):
    assert score(F, posed(F, 50), method, scale=False) == pytest.approx(1, abs=0.01)
    found = ss.match(F, F * 1.6, method, scale=False)
    assert found.score < 0.85
    assert found.scale == pytest.approx(1)


@pytest.mark.parametrize("rotation", [True, False])
def test_shapes_are_compared_as_drawn_whichever_way_y_points(method, rotation):
    up, down = ss.Shape(F, y_down=False), ss.Shape(F * [1, -1], y_down=True)
    found = ss.match(up, down, method, mirror=False, rotation=rotation)
    assert found.score == pytest.approx(1, abs=0.01)
    assert not found.mirrored
    assert found.angle == pytest.approx(0, abs=0.5)
    np.testing.assert_allclose(apply(found.matrix, up.points), down.points, atol=0.5)
    # Bare points follow the other shape.
    assert ss.match(F, down, method).mirrored
    mixed = ss.pairwise([up], [down, up, ss.Shape(F)], method, mirror=False, rotation=rotation)
    np.testing.assert_allclose(mixed, 1, atol=0.01)


def test_every_call_gives_the_same_score_in_any_order_on_any_threads(method):
    shapes = [ss.Shape(blob(seed), id=f"blob{seed:02}") for seed in range(19)]
    scores = ss.pairwise(shapes, method=method, threads=1)
    order = np.random.default_rng(0).permutation(len(shapes))
    shuffled = [shapes[i] for i in order]
    np.testing.assert_array_equal(ss.pairwise(shuffled, method=method), scores[order][:, order])
    assert ss.match(shapes[9], shapes[5], method).score == scores[9, 5]
    found = ss.Index(shuffled).search(shapes[3], k=5, method=method, exhaustive=True)
    best = np.argsort(-scores[3], kind="stable")[:5]
    assert [(one.id, one.score) for one in found] == [(shapes[i].id, scores[3, i]) for i in best]


def test_every_instruction_set_gives_the_same_scores(method):
    shapes = [blob(seed) for seed in range(5)]
    expected = ss.pairwise(shapes, method=method)
    for level in ss.kernels.simd_levels():
        with ss.kernels.use_simd_level(level):
            np.testing.assert_allclose(ss.pairwise(shapes, method=method), expected, atol=0.005)


def test_ties_go_by_id(method):
    index = ss.Index([ss.Shape(F, id=id) for id in "dbeca"])
    assert [found.id for found in index.search(F, k=3, method=method)] == ["a", "b", "c"]


def test_a_match_is_frozen_and_pickles(method):
    found = ss.match(blob(1), blob(2), method)
    with pytest.raises(AttributeError):
        found.score = 1
    with pytest.raises(AttributeError):
        found.angle = 1
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()
