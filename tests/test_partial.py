"""Open, broken and hidden outlines."""

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, densified, polar, posed

import shapeseek as ss
from shapeseek import datasets

HAND, OTHER = datasets.hand(0), ss.Shape(blob(4, 400))
ANGLE, SCALE = 37.0, 1.7


def curve(points):
    return ss.Shape(points, closed=False)


def score(a, b, method="partial", **options):
    return float(ss.pairwise([a], [b], method, **options)[0, 0])


def moved(shape, **pose):
    return datasets.pose(shape, **{"angle": ANGLE, "scale": SCALE, **pose})


def dented(points, *runs, height=0.8):
    """An outline with each run of its points pushed out into a lump."""
    points, centre = points.copy(), points.mean(axis=0)
    for start, stop in runs:
        lump = height * np.sin(np.linspace(0, np.pi, stop - start))[:, None] ** 0.3
        points[start:stop] += (points[start:stop] - centre) * lump
    return points


@pytest.fixture(scope="module")
def catalogue():
    return ss.Index([ss.Shape(blob(seed, 400), id=str(seed)) for seed in range(800)])


@pytest.mark.parametrize("share", [0.2, 0.35, 0.6, 0.95])
@pytest.mark.parametrize("whole", [HAND, OTHER, curve(OTHER.points[:300])])
def test_an_exact_part_scores_one_on_either_side(whole, share):
    part = moved(datasets.fragment(whole, share, jitter=0, seed=1))
    assert score(part, whole) > 0.99
    assert score(whole, part) > 0.99


@pytest.mark.parametrize("mirror", [False, True])
def test_the_pose_of_an_exact_part_is_exact(mirror):
    part = moved(datasets.fragment(HAND, 0.4, jitter=0, seed=2), mirror=mirror)
    back, forth = ss.match(part, HAND), ss.match(HAND, part)
    assert back.method.name == "partial"
    assert (forth.mirrored, forth.angle, forth.scale) == pytest.approx((mirror, ANGLE, SCALE))
    np.testing.assert_allclose(back.matrix @ forth.matrix, np.eye(3), atol=1e-8)
    assert back.coverage == pytest.approx((1, 0.4), abs=0.03)
    assert forth.coverage == pytest.approx((0.4, 1), abs=0.03)
    assert back.rms < 1e-9
    assert len(back.segments) == 1


def test_every_method_refines_the_pose_past_a_hidden_stretch(method):
    hidden = moved(ss.Shape(densified(dented(OTHER.points, (40, 90), height=0.2), 3)))
    found = ss.match(OTHER, hidden, method)
    assert (found.angle, found.scale) == pytest.approx((ANGLE, SCALE), abs=1e-7)


def test_an_open_score_does_not_move_with_direction_or_density():
    part = datasets.fragment(datasets.hand(1), 0.4, seed=3).points
    others = datasets.catalogue(8)
    written = [curve(points) for points in (part, part[::-1], densified(part, 3)[:-2])]
    scores = ss.pairwise(written, others)
    assert np.ptp(scores, axis=0).max() < 0.01
    assert np.ptp(ss.pairwise(others, written), axis=1).max() < 0.01


def rectangle(length):
    return np.array([(0, 0), (length, 0), (length, 1), (0, 1)], float)


def spiked(length, width):
    """A unit square with a spike."""
    return np.array(
        [(0, 0), (1, 0), (1, 0.5 - width), (length, 0.5), (1, 0.5 + width), (1, 1), (0, 1)]
    )


@pytest.mark.parametrize(
    "points",
    [
        rectangle(1e6),
        np.array([(0, 0), (1e5, 0), (0, 1)]),
        spiked(20, 0),
        spiked(1000, 0),
        spiked(1000, 0.05),
    ],
)
def test_a_needle_or_a_spike_scores_one_against_its_copy(points):
    copies = [points, posed(points, ANGLE, SCALE), posed(points[::-1], ANGLE, mirrored=True)]
    assert ss.pairwise([points], copies, "partial").min() > 0.999


@pytest.mark.parametrize("rotation", [True, False])
def test_mirroring_either_shape_does_not_move_a_score(rotation):
    shapes = [*datasets.catalogue(12), *(ss.Shape(AWKWARD[name]) for name in ("F", "triangle"))]
    shapes += [datasets.fragment(shape, 0.4, seed=0) for shape in shapes]
    images = [datasets.pose(shape, angle=0, scale=1, mirror=True) for shape in shapes]
    plain = ss.pairwise(shapes, shapes, "partial", rotation=rotation)
    for pair in (images, shapes), (shapes, images):
        assert ss.pairwise(*pair, "partial", rotation=rotation) == pytest.approx(plain, abs=0.01)


def test_resampling_seldom_moves_a_score_between_strangers():
    others = datasets.catalogue(24)
    for closed, share in (True, 1), (False, 2):
        dense, sparse = (
            [ss.Shape(blob(seed, n)[: n // share + 1], closed=closed) for seed in range(12)]
            for n in (600, 200)
        )
        moves = abs(ss.pairwise(dense, others, "partial") - ss.pairwise(sparse, others, "partial"))
        assert np.mean(moves > 0.01) < 0.05


@pytest.mark.parametrize("share", [0.12, 0.2, 0.4])
def test_an_exact_part_finds_its_own_petal(share):
    turn = np.linspace(0, 2 * np.pi, 1500, endpoint=False)
    for seed in range(16):
        unevenness = 0.15 * np.log(np.hypot(*blob(seed, len(turn)).T))
        flower = ss.Shape(polar(1 + 0.3 * np.cos((5 + seed % 8) * turn) + unevenness))
        found = ss.match(flower, moved(datasets.fragment(flower, share, jitter=0, seed=seed)))
        assert found.score > 0.98
        if share >= 0.2:  # less than a petal is an exact part of several, at this resolution
            assert (found.angle, found.mirrored) == (pytest.approx(ANGLE, abs=0.01), False)


def test_a_score_does_not_depend_on_the_other_targets(simd_level):
    shapes = [*datasets.catalogue(10), *(datasets.fragment(HAND, 0.5, seed=i) for i in range(3))]
    for query in shapes[0], shapes[-1]:
        together = ss.pairwise([query], shapes, "partial")[0]
        assert together.tolist() == [score(query, shape) for shape in shapes]


def test_stretches_that_agree_on_a_pose_add_up():
    twice = ss.Shape(dented(OTHER.points, (40, 100), (240, 300)))
    found = ss.match(twice, OTHER, "partial")
    assert len(found.segments) == 2
    assert found.coverage[1] == pytest.approx(0.7, abs=0.1)
    assert sum(segment.score for segment in found.segments) == pytest.approx(found.score)
    assert found.score > 1.3 * score(ss.Shape(dented(OTHER.points, (40, 300))), OTHER)


def test_the_outline_of_two_overlapping_objects_finds_both(catalogue):
    shapely = pytest.importorskip("shapely")
    first, second = catalogue["11"].points, posed(catalogue["500"].points, 70, 0.8, (1.2, 0))
    union = shapely.Polygon(first) | shapely.Polygon(second)
    found = catalogue.search(np.array(union.exterior.coords), k=2, method="partial")
    assert {hit.id for hit in found} == {"11", "500"}
    assert max(hit.p_value for hit in found) < 0.01


def test_the_screen_keeps_the_source_and_the_score_stays_the_same(catalogue):
    for seed in range(5):
        source = catalogue[str(100 + seed)]
        part = moved(datasets.fragment(datasets.add_noise(source, seed=seed), 0.4, seed=seed))
        best = catalogue.search(part, k=1)[0]
        assert (best.id, best.score) == (source.id, score(part, source))


def test_a_part_keeps_its_hand_its_heading_and_its_size_if_asked():
    part = F[1:8]
    for forbidden, change in {
        "mirror": {"mirrored": True},
        "rotation": {"degrees": 60},
        "scale": {"scale": 1.5},
    }.items():
        for a, b in (curve(part + 3), F), (F, curve(part + 3)):
            assert score(a, b, **{forbidden: False}) > 0.99
        changed = curve(posed(part, **change))
        for a, b in (changed, F), (F, changed):
            assert score(a, b) > 0.99
            assert score(a, b, **{forbidden: False}) < 0.7


def test_more_points_see_a_smaller_notch():
    def notched(at):
        turn = np.linspace(0, 1, 4000, endpoint=False)
        return blob(7, 4000) * (1 - 0.03 * np.exp(-(((turn - at) / 0.001) ** 2)))[:, None]

    part, source, twin = curve(notched(0.2)[:2000]), notched(0.2), notched(0.3)
    margins = [
        score(part, source, method) - score(part, twin, method)
        for method in (ss.methods.Partial(), ss.methods.Partial(points=250))
    ]
    assert margins[1] > max(0.01, 2 * margins[0])


def test_more_points_find_a_smaller_share():
    gear = polar(2 + np.repeat(np.random.default_rng(0).uniform(0, 0.15, 150), 10))
    part = moved(curve(gear[:75]))
    assert score(part, gear, ss.methods.Partial(points=192)) > 0.8 > score(part, gear)


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0), (1, 0)],
        [(0, 0), (1, 1), (2, 2), (7, 7)],
        [(0, 0), (5, 0), (0, 0)],
        [(x, x // 3) for x in range(200)],
        datasets.add_noise(curve([(0, 0), (1, 0)]), 0.01).points,
        [(0, 0), (1, 0), (1, 1)],
        OTHER.points[:4],
    ],
)
def test_a_plain_or_tiny_fragment_matches_nothing(catalogue, points):
    found = catalogue.search(curve(points), k=3)
    assert len(found) == 3
    assert min(hit.e_value for hit in found) > 0.05
    assert np.isfinite([found[0].rms, *found[0].matrix.flat]).all()


def test_a_straight_line_scores_nothing_even_on_a_straight_edge():
    line = curve([(0, 0), (0, 30)])
    assert score(line, F) == score(F, line) == 0


@pytest.mark.parametrize("bad", [{"points": 8}, {"points": 10**6}, {"max_segments": 0}])
def test_bad_parameters_are_refused(bad):
    with pytest.raises(ss.ShapeError, match=next(iter(bad))):
        ss.methods.Partial(**bad)


def test_each_fin_is_found_from_its_trailing_half(data):
    fins = ss.read(data / "fins" / "shapes", closed=False)
    halves = [moved(curve(fin.points[len(fin.points) // 2 :])) for fin in fins]
    assert ss.pairwise(halves, fins).argmax(axis=1).tolist() == list(range(len(fins)))


def test_a_search_finds_the_source_of_an_arc_among_shapes_that_repeat_themselves():
    """A finger fits several others better than its own does on the grid of the screen."""
    hands = [ss.datasets.hand(seed) for seed in range(400)]
    arcs = [ss.datasets.fragment(hand, 0.3, seed=seed) for seed, hand in enumerate(hands[:100])]
    found = ss.Index(hands).search_many(arcs, 1)
    assert sum(hits[0].id == hand.id for hits, hand in zip(found, hands, strict=False)) >= 98
