"""The descriptor and kernels of `partial`, against their twins and closed forms."""

import numpy as np
import pytest
from awkward import F, blob, polar

import shapeseek as ss
from shapeseek import datasets, descriptors, kernels, reference

WHOLES = [ss.Shape(blob(1)), datasets.hand(0), ss.Shape(blob(2)[:90], closed=False)]


@pytest.mark.parametrize("shape", WHOLES)
def test_turning_features_equal_their_twin(simd_level, shape):
    method = ss.methods.Partial(points=48)
    ours, twin = (side.turning_features(shape, method) for side in (descriptors, reference))
    np.testing.assert_allclose(ours.points, twin.points, atol=1e-4 * np.ptp(shape.points))
    np.testing.assert_allclose(ours.turning, twin.turning, atol=2e-3)
    np.testing.assert_allclose(ours.weights, twin.weights, atol=1e-4)


def test_a_circle_turns_by_its_reach_and_weighs_evenly():
    features = descriptors.turning_features(polar(np.ones(2000)))
    expected = np.tile([1, 2, 4, 8], (64, 1)) * 2 * np.pi / 64
    np.testing.assert_allclose(features.turning, expected, atol=1e-3)
    np.testing.assert_allclose(features.weights, 1 / 64, rtol=1e-2)


@pytest.mark.parametrize("seed", range(3))
def test_the_best_window_equals_its_twin(simd_level, seed):
    whole = WHOLES[seed]
    part = datasets.pose(datasets.fragment(whole, 0.5, seed=seed), mirror=seed == 1, seed=seed)
    found = kernels.best_window(part, whole)
    assert found == pytest.approx(reference.best_window(part, whole), abs=1e-4)
    assert found[2] == (seed == 1)
    assert (found[1] - found[0]) % 1 == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("shape", WHOLES)
def test_closest_points_equal_their_twin(shape):
    points = np.random.default_rng(0).normal(shape.points.mean(), shape.points.std(), (200, 2))
    found = kernels.closest_points(points, shape)
    np.testing.assert_allclose(found, reference.closest_points(points, shape), atol=1e-9)


@pytest.mark.parametrize("whole", WHOLES)
def test_the_evidence_equals_its_twin_and_falls_with_bending(simd_level, whole):
    for part in whole, datasets.fragment(whole, 0.5):
        bent = [datasets.bend(part, amount) for amount in (0, 0.03, 0.2)]
        found = [kernels.overlay_evidence(one, whole) for one in bent]
        twin = [reference.overlay_evidence(one, whole) for one in bent]
        assert found == pytest.approx(twin, abs=2e-3)
        assert found[0] > 0.99 > found[1] > found[2]


def test_bad_input_is_refused():
    with pytest.raises(ss.ShapeError, match="open curve"):
        kernels.best_window(F, F)
    with pytest.raises(ss.ShapeError, match="finite"):
        kernels.closest_points([(0, np.nan)], F)
    assert kernels.overlay_evidence(F * 1e-100, F * 1e100) == 0
    assert kernels.overlay_evidence(F * 1e100, F * 1e-100) == 0
