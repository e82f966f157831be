"""Global alignment. What it shares with every method is in test_conventions."""

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, posed
from hypothesis import given
from hypothesis import strategies as st

import shapeseek as ss
from shapeseek.methods import Global

POINTWISE = ["dp-sc", "dp-idsc", "dp-das", "spectral-sc", "spectral-idsc"]

blobs = st.integers(0, 999).map(blob)


def score(a, b, method, **options):
    return float(ss.pairwise([a], [b], method, **options)[0, 0])


@pytest.mark.parametrize("descriptor", ["sc", "idsc", "mds", "das"])
@given(blobs, blobs, st.integers(8, 35), st.floats(0.1, 1), st.booleans(), st.booleans())
def test_every_start_gives_the_references_score(descriptor, a, b, points, gap, mirror, rotation):
    method, options = (
        Global(descriptor, points=points, starts=points, gap=gap),
        {"mirror": mirror, "rotation": rotation},
    )
    expected = ss.reference.match(a, b, method, **options).score
    assert score(a, b, method, **options) == pytest.approx(expected, abs=0.002)


def test_a_copy_scores_one_where_sums_outgrow_16_bits(simd_level):
    assert score(F, F, Global(points=700)) == 1


def test_a_few_starts_come_close_to_all():
    shapes = ss.datasets.catalogue(15)
    few, every = (ss.pairwise(shapes, method=Global(starts=starts)) for starts in (16, 100))
    assert (few <= every).all()
    assert (every - few).mean() < 0.002


@pytest.mark.parametrize("method", POINTWISE)
def test_the_score_is_symmetric(method):
    shapes = ss.datasets.catalogue(8)
    scores = ss.pairwise(shapes, shapes, method)
    np.testing.assert_array_equal(scores, scores.T)


@pytest.mark.parametrize("method", [*POINTWISE, Global("mds")], ids=str)
@pytest.mark.parametrize("rotation", [True, False])
def test_mirroring_a_shape_does_not_move_its_scores(method, rotation):
    shapes = [shape.points for shape in ss.datasets.catalogue(8)] + [blob(1), blob(2)]
    images = [points * [-1, 1] for points in shapes]
    plain, mirrored = (
        ss.pairwise(one, shapes, method, rotation=rotation) for one in (shapes, images)
    )
    np.testing.assert_allclose(mirrored, plain, atol=1e-4)


@pytest.mark.parametrize("name", AWKWARD)
def test_the_bending_invariant_form_scores_a_copy_one(name):
    copy = posed(AWKWARD[name][::-1], 70, 2, mirrored=True)
    assert score(AWKWARD[name], copy, Global("mds")) == pytest.approx(1, abs=0.01)


def test_the_inner_distance_beats_the_euclidean_on_jointed_objects():
    shapes = ss.datasets.jointed()
    labels = [shape.meta["label"] for shape in shapes]

    def hits(method):
        return sum(ss.evaluate(ss.pairwise(shapes, method=method), labels).hits)

    assert min(hits("dp-idsc"), hits(Global("mds"))) > hits("dp-sc") + 10
    assert hits("spectral-idsc") > hits("spectral-sc") + 10


def test_a_search_finds_what_a_full_scan_finds():
    shapes = ss.datasets.catalogue(500)
    index, query = ss.Index(shapes), ss.datasets.hand(5000)
    for method in "dp-idsc", "spectral-sc":
        quick, full = (index.search(query, 5, method, exhaustive=flag) for flag in (False, True))
        assert [(one.id, one.score) for one in quick] == [(one.id, one.score) for one in full]


@pytest.mark.parametrize("method", POINTWISE)
def test_an_open_curve_is_refused_with_a_method_that_would_serve(method):
    with pytest.raises(ss.ShapeError, match=rf"fin: an open curve.*{method}.*partial"):
        ss.match(F, ss.Shape(F, closed=False, id="fin"), method)


@pytest.mark.parametrize(
    "options",
    [
        {"descriptor": "hu"},
        {"angles": 7},
        {"rings": 1},
        {"gap": 0},
        {"reach": 0.1},
        {"points": 2049},
        {"starts": 0},
    ],
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(ss.ShapeError, match=next(iter(options))):
        Global(**options)
