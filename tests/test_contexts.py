"""Shape contexts, inner distances and the bending-invariant form."""

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, outlines, polar, posed
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import shapeseek as ss
from shapeseek.descriptors import inner_distances, shape_contexts
from shapeseek.methods import Global


def spiral(turns=3):
    angles = np.linspace(0, 2 * np.pi * turns, 400)
    sides = [(angles + offset) * np.exp(1j * angles) for offset in (6, 2)]
    outline = np.concatenate([sides[0], sides[1][::-1]])
    return np.column_stack([outline.real, outline.imag])


@given(
    st.integers(0, 999).map(blob),
    st.sampled_from(["sc", "idsc", "mds"]),
    st.integers(20, 70),
    st.integers(2, 8),
    st.sampled_from([2, 6, 12]),
)
def test_histograms_equal_the_reference(points, descriptor, count, rings, angles):
    method = Global(descriptor, points=count, rings=rings, angles=angles, reach=1.5)
    found, expected = shape_contexts(points, method), ss.reference.shape_contexts(points, method)
    np.testing.assert_allclose(found.points, expected[0], atol=1e-6)
    np.testing.assert_allclose(found.histograms, expected[1], atol=2e-4)


def test_every_instruction_set_gives_the_same_histograms(simd_level):
    expected = ss.reference.shape_contexts(F, "idsc")[1]
    np.testing.assert_allclose(shape_contexts(F, "idsc").histograms, expected, atol=2e-4)


@pytest.mark.parametrize(
    "shape",
    [F, spiral(), ss.datasets.hand(0), ss.datasets.key(1), *ss.datasets.jointed(poses=1)],
)
def test_inner_distances_equal_floyd_warshall_on_the_visibility_graph(shape):
    method = Global(points=120)
    found, expected = inner_distances(shape, method), ss.reference.inner_distances(shape, method)
    np.testing.assert_allclose(found.distances, expected[1], rtol=1e-5)
    np.testing.assert_allclose(
        pdist(found.unbent), pdist(expected[2]), atol=1e-3 * expected[1].max()
    )


def test_in_a_convex_shape_inner_distances_are_straight_and_nothing_is_unbent():
    found = inner_distances(polar(np.ones(90)) * [3, 1])
    np.testing.assert_allclose(found.distances, squareform(pdist(found.points)), atol=1e-5)
    np.testing.assert_allclose(pdist(found.unbent), pdist(found.points), atol=1e-4)


def test_a_bent_bar_is_straightened():
    found = inner_distances([(0, 0), (20, 0), (20, 20), (19, 20), (19, 1), (0, 1)])
    length, width = np.ptp(found.unbent, axis=0)
    assert length == pytest.approx(38, abs=1)
    assert width < length / 5


def test_from_a_circle_all_points_lie_inward_and_evenly_spread():
    by_angle = shape_contexts(polar(np.ones(720))).histograms.sum(axis=1)
    expected = np.array([0, 0, 1, 7, 8, 8, 8, 8, 7, 1, 0, 0]) / 48
    np.testing.assert_allclose(by_angle, np.tile(expected, (100, 1)), atol=0.005)


@given(outlines)
def test_a_mirror_image_has_each_ring_backward(points):
    plain, image = shape_contexts(points), shape_contexts(posed(points, 40, 3, mirrored=True))
    np.testing.assert_allclose(
        image.histograms[-np.arange(100), :, ::-1], plain.histograms, atol=1e-3
    )


@pytest.mark.parametrize("name", AWKWARD)
def test_thin_and_crossing_outlines_have_finite_descriptors(name):
    found = inner_distances(AWKWARD[name])
    assert np.isfinite(found.unbent).all()
    assert (found.distances >= squareform(pdist(found.points)) * (1 - 1e-5) - 1e-9).all()
    np.testing.assert_array_equal(found.distances, found.distances.T)
    for descriptor in "sc", "idsc", "mds":
        totals = shape_contexts(AWKWARD[name], descriptor).histograms.sum(axis=(1, 2))
        np.testing.assert_allclose(totals, 1, atol=1e-4)


@pytest.mark.parametrize("describe", [shape_contexts, inner_distances])
def test_an_open_curve_is_refused(describe):
    with pytest.raises(ss.ShapeError, match=r"fin: an open curve.*partial"):
        describe(ss.Shape(F, closed=False, id="fin"))


def test_the_distance_across_is_no_shape_context():
    with pytest.raises(ss.ShapeError, match="one of sc, idsc, mds"):
        shape_contexts(F, Global("das"))
