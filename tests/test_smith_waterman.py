import numpy as np
import pytest
from awkward import F, blob, outlines, polar, posed, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

import shapeseek as ss
from shapeseek.methods import SmithWaterman

variants = st.builds(
    lambda features, **rest: SmithWaterman(turning=features[0], rays=features[1], **rest),
    st.sampled_from([(True, 1), (True, 3), (True, 0), (False, 1), (False, 3)]),
    points=st.integers(8, 41),
    key_points=st.booleans(),
)
freedoms = st.fixed_dictionaries(dict.fromkeys(["mirror", "rotation", "scale"], st.booleans()))


@given(seeds.map(blob), variants)
def test_features_equal_the_reference(simd_level, points, method):
    core = ss.descriptors.local_features(points, method)
    for found, expected in zip(core, ss.reference.local_features(points, method), strict=True):
        np.testing.assert_allclose(found, expected, atol=2e-3)


@given(seeds.map(blob), outlines, variants, freedoms)
def test_scores_equal_the_reference(simd_level, a, b, method, freedom):
    expected = ss.reference.match(a, b, method, **freedom).score
    assert ss.pairwise([a], [b], method, **freedom)[0, 0] == pytest.approx(expected, abs=2e-3)


@settings(max_examples=6)
@given(seeds, freedoms)
def test_a_mix_of_open_and_closed_shapes_equals_the_reference(simd_level, seed, freedom):
    shapes = [
        ss.Shape(blob(seed + i)[: 70 if i % 2 else None], closed=not i % 2, y_down=i > 1)
        for i in range(4)
    ]
    method = SmithWaterman(points=16)
    expected = [[ss.reference.match(a, b, method, **freedom).score for b in shapes] for a in shapes]
    np.testing.assert_allclose(ss.pairwise(shapes, None, method, **freedom), expected, atol=2e-3)


def test_a_circle_turns_evenly_and_is_its_diameter_across():
    features = ss.descriptors.local_features(polar(np.ones(2000)), SmithWaterman(rays=1))
    np.testing.assert_allclose(features.turning, 2 * np.pi / 100, rtol=0.01)
    np.testing.assert_allclose(features.across, 9.5 * 2 / np.sqrt(2 * np.pi), rtol=0.01)


@pytest.mark.parametrize(
    ("turning", "rays"), [(True, 1), (True, 3), (True, 0), (False, 1), (False, 3)]
)
def test_unrelated_points_score_below_zero_on_average(turning, rays):
    shapes, method = ss.datasets.catalogue(21), SmithWaterman(turning=turning, rays=rays)
    tables = [ss.descriptors.local_similarities(*shapes[i : i + 2], method) for i in range(20)]
    assert np.mean(tables) < -0.02


def test_key_points_favour_corners_and_keep_apart():
    def near_corners(points):
        return (np.linalg.norm(points[:, None] - F, axis=2).min(axis=1) < 3).sum()

    keyed = ss.descriptors.local_features(F, SmithWaterman(points=60, key_points=True)).points
    assert near_corners(keyed) > near_corners(
        ss.descriptors.local_features(F, SmithWaterman(points=60)).points
    )
    steps = np.linalg.norm(np.diff(keyed, axis=0), axis=1)
    assert steps.max() < 6 * steps.min()


@given(outlines)
def test_key_points_are_the_same_on_a_posed_mirror_image(points):
    image = posed(points, 70, 3, mirrored=True)
    assert ss.pairwise([points], [image], SmithWaterman(key_points=True))[0, 0] > 0.99


def test_an_open_curve_matches_in_either_direction():
    arc = blob(3)[:80]
    a, b = ss.Shape(arc, closed=False), ss.Shape(posed(arc, 40)[::-1], closed=False)
    found = ss.match(a, b, "smith-waterman", mirror=False)
    assert (found.score, found.angle) == pytest.approx((1, 40), abs=0.01)


def test_distance_across_alone_refuses_an_open_curve():
    with pytest.raises(ss.ShapeError, match=r"^fin: an open curve has no inside"):
        ss.match(ss.Shape(F, closed=False, id="fin"), F, SmithWaterman(turning=False))


@pytest.mark.parametrize("share", [0.1, 0.2, 0.3])
def test_an_occluded_hand_matches_its_original_significantly(share):
    for seed in range(20):
        hand = ss.datasets.hand(seed)
        hidden = ss.datasets.occlude(hand, share, seed=seed)
        assert ss.match(hidden, hand, "smith-waterman").p_value < 0.01


def test_segments_carry_the_papers_e_and_are_cut_by_it():
    a, b = ss.datasets.hand(0), ss.datasets.tool(1)
    every = ss.match(a, b, SmithWaterman(max_e=np.inf)).segments
    expected = [segment.e_value for segment in every]
    assert len(every) > 1
    assert expected == sorted(expected)
    # ln E falls in a straight line with the raw score.
    raw = [segment.score for segment in every]
    np.testing.assert_allclose(
        np.polyval(np.polyfit(raw, np.log(expected), 1), raw), np.log(expected), atol=1e-4
    )
    for max_e, count in (expected[1] * 1.001, 2), (expected[1] * 0.999, 1), (1e-300, 1):
        assert len(ss.match(a, b, SmithWaterman(max_e=max_e)).segments) == count


def test_a_span_runs_in_the_order_of_the_points_given():
    hand = ss.datasets.hand(2).points
    for points in hand, hand[::-1]:
        found = ss.match(
            ss.datasets.occlude(ss.Shape(hand), 0.3), points, SmithWaterman(max_segments=1)
        )
        start, end = found.segments[0].span
        assert (end - start) % 1 == pytest.approx(found.coverage[1], abs=0.05)
        assert 0.5 < found.coverage[1] < 0.9


@pytest.mark.parametrize(
    "options",
    [
        {"points": 4097},
        {"points": 50.0},
        {"rays": 2},
        {"gap": -1},
        {"smoothing": np.nan},
        {"turning": False, "rays": 0},
    ],
)
def test_bad_parameters_are_named(options):
    with pytest.raises(ss.ShapeError, match=next(iter(options))):
        SmithWaterman(**options)


def test_an_occluded_hand_finds_hands_among_real_images(data):
    folder = data / "kimia99" / "shapes"
    found = ss.Index(folder).search(folder / "hand2occ3.png", k=5, method="smith-waterman")
    assert ["hand" in one.id for one in found] == [True] * 5


@pytest.fixture(scope="module")
def collections():
    decoys = ss.datasets.decoys(400)
    return {
        "mixed": ss.Index(decoys),
        "look-alikes": ss.Index([ss.datasets.hand(seed).renamed(None) for seed in range(400)]),
        "some open": ss.Index(
            [
                ss.datasets.fragment(one, 0.7, seed=i) if i % 3 else one
                for i, one in enumerate(decoys)
            ]
        ),
    }


@pytest.mark.parametrize("name", ["mixed", "look-alikes", "some open"])
@pytest.mark.parametrize(
    "options",
    [{}, {"rotation": False}, {"method": SmithWaterman(points=30, rays=1, c_das=0.1, gap=0.5)}],
)
def test_a_screened_search_equals_an_exhaustive_one(collections, name, options):
    hand, options = ss.datasets.hand(999), {"method": "smith-waterman", **options}
    for query in ss.datasets.occlude(hand, 0.2), ss.datasets.fragment(hand, 0.8):
        screened, full = (
            [
                (one.id, one.score, one.p_value)
                for one in collections[name].search(query, 5, exhaustive=all, **options)
            ]
            for all in (False, True)
        )
        assert screened == full


@pytest.fixture(scope="module")
def look_alikes():
    """Bent copies of one outline in three groups. No rough pass can rank them."""
    bent = (ss.datasets.bend(ss.datasets.hand(0), seed=seed) for seed in range(800))
    return ss.Index(one.renamed(None, {"site": at % 3}) for at, one in enumerate(bent))


@pytest.mark.parametrize("options", [{}, {"group": "site"}, {"group": "site", "rerank": "meta"}])
def test_among_look_alikes_a_search_goes_on_until_it_has_the_best(look_alikes, options):
    queries = [ss.datasets.fragment(ss.datasets.hand(0), 0.3, seed=seed) for seed in range(3)]
    method = SmithWaterman(points=40)
    screened, full = (
        [
            [(one.id, one.score, one.rerank_score) for one in hits]
            for hits in look_alikes.search_many(queries, 30, method, exhaustive=all, **options)
        ]
        for all in (False, True)
    )
    assert screened == full
