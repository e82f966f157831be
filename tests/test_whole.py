from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, densified, outlines, polar, posed, seeds
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import shapeseek as ss
from shapeseek.methods import Whole
from shapeseek.reference.outlines import Outline, smoothed, tangents

VIEWS = Whole().views
drawn = st.builds(lambda seed, kind: ss.datasets.catalogue(5, seed)[kind], seeds, st.integers(0, 4))
freedoms = st.fixed_dictionaries(dict.fromkeys(["mirror", "rotation", "scale"], st.booleans()))


def displaced(points, by):
    """The outline moved along its normal by a function of the position, in shares of its size."""
    even = Outline(ss.Shape(points)).unsmoothed(2000)
    size = max(np.ptp(even.real), np.ptp(even.imag))
    moved = even - 1j * tangents(smoothed(even, 0.005, True), True) * size * by(
        np.arange(2000) / 2000
    )
    return np.column_stack([moved.real, moved.imag])


@settings(max_examples=4)
@given(drawn | seeds.map(blob))
def test_views_equal_the_reference(simd_level, shape):
    for view in VIEWS:
        core, plain = ss.descriptors.whole_view(shape, view), ss.reference.whole_view(shape, view)
        for found, expected, slack in zip(core, plain, [1e-4, 0.3, 1e-4], strict=True):
            np.testing.assert_allclose(found, expected, atol=slack)


@settings(max_examples=4)
@given(drawn, drawn | outlines, freedoms)
def test_scores_equal_the_reference(a, b, freedom):
    expected = ss.reference.match(a, b, "whole", **freedom).score
    for level in ss.kernels.simd_levels():
        with ss.kernels.use_simd_level(level):
            assert ss.pairwise([a], [b], **freedom)[0, 0] == pytest.approx(expected, rel=0.01)


@settings(max_examples=10)
@given(seeds, freedoms)
def test_the_score_is_exactly_symmetric(seed, freedom):
    shapes = [ss.Shape(blob(seed + i), y_down=[None, True, False][i % 3]) for i in range(9)]
    scores = ss.pairwise(shapes, shapes, **freedom)
    np.testing.assert_array_equal(scores, scores.T)
    np.testing.assert_array_equal(scores, ss.pairwise(shapes, **freedom))


@pytest.mark.parametrize("name", ["F", "square", "circle", "ellipse", "star", "triangle"])
def test_the_score_falls_with_the_size_of_a_bump(name):
    def bumped(height):
        return displaced(AWKWARD[name], lambda at: height * np.exp(-(((at - 0.13) / 0.02) ** 2)))

    scores = ss.pairwise([AWKWARD[name]], [bumped(h) for h in (0, 0.01, 0.02, 0.04, 0.08, 0.16)])[0]
    assert scores[0] > 0.99
    assert (np.diff(scores) < -0.005).all()


def test_plain_shapes_rank_as_a_person_would():
    circle, square = AWKWARD["circle"], AWKWARD["square"]
    for query, ranked in [
        (circle, [polar(np.ones(sides)) for sides in (24, 12, 8, 6, 4)]),
        (circle, [circle * [1.1, 1], circle * [1.3, 1], square]),
        (square, [square * [wide, 1] for wide in (1.2, 2, 4, 10)]),
        (AWKWARD["equilateral"], [AWKWARD["triangle"], square, circle]),
        (AWKWARD["star"], [polar(np.tile([1, 0.5], 5)), polar(np.tile([1, 0.4], 6)), square]),
    ]:
        assert (np.diff(ss.pairwise([query], ranked)[0]) < 0).all()


def test_the_margin_tells_toothed_leaves_from_smooth_ones():
    def leaf(wide, teeth):
        return displaced(
            AWKWARD["ellipse"] * [1, wide], lambda at: teeth * np.sin(120 * np.pi * at)
        )

    scores = ss.pairwise([leaf(1, 0.004)], [leaf(1.15, 0.004), leaf(1, 0)])[0]
    assert scores[0] > scores[1]


def test_the_body_view_sees_past_a_crack():
    cracked = np.array([(0, 0), (7, 0), (7, 3), (3.05, 3), (3, 0.5), (2.95, 3), (0, 3)])
    pair = [cracked], [AWKWARD["rectangle"]]
    plain, body = (
        ss.pairwise(*pair, Whole(views=view, margin=False))[0, 0] for view in ("plain", "body")
    )
    assert plain < 0.5 < 0.8 < body


def glyph(letter, size):
    image = Image.new("L", (2 * size, 2 * size))
    ImageDraw.Draw(image).text((size // 2, size // 4), letter, 255, ImageFont.load_default(size))
    return ss.io.read_one(np.asarray(image) > 127)


# Any smaller, and the threshold drops whole strokes.
@pytest.mark.parametrize("size", [24, 32, 48])
def test_small_glyphs_are_told_apart(size):
    letters = "ACEFGHJKLMPRSTUVXYZ23457"
    small, large = ([glyph(letter, at) for letter in letters] for at in (size, 120))
    nearest = ss.pairwise(small, large).argmax(axis=1)
    assert "".join(letters[i] for i in nearest) == letters


def traced(seed):
    """A leaf with pixel steps."""
    points = ss.datasets.leaf(seed).points
    image = Image.new("1", (160, 160))
    ImageDraw.Draw(image).polygon((points / abs(points).max() * 75 + 80).ravel().tolist(), 1)
    return ss.io.read_one(np.asarray(image)).points


@pytest.mark.parametrize("seed", range(6))
def test_the_pose_between_relatives_does_not_move_with_start_or_direction(seed):
    a, b = traced(seed), traced(seed + 6)
    found, again = ss.match(a, b), ss.match(np.roll(a, 5, axis=0), np.roll(b, 7, axis=0)[::-1])
    assert again.angle == pytest.approx(found.angle, abs=0.05)
    assert again.scale == pytest.approx(found.scale, rel=1e-3)


def evenly(points, count):
    even = Outline(ss.Shape(points)).at(np.arange(count) / count)
    return np.column_stack([even.real, even.imag])


@pytest.mark.parametrize("method", ["whole", "smith-waterman"])
@pytest.mark.parametrize("seed", range(4))
def test_a_score_does_not_move_with_resampling_that_keeps_the_detail(method, seed):
    steps, smooth, relative = traced(seed), blob(seed, 5000), traced(seed + 4)
    for points, copies in [
        (steps, [densified(steps, 3), posed(steps, 37).astype(np.float32), evenly(steps, 10_000)]),
        (smooth, [evenly(smooth, count) for count in (300, 1000, 3000)]),
    ]:
        scores = ss.pairwise([points, *copies], [points, relative], method)
        assert abs(scores - scores[0]).max() < 0.01


def test_auto_is_whole_for_closed_shapes_and_whole_refuses_open_ones():
    assert ss.match(F, F).method == Whole()
    with pytest.raises(ss.ShapeError, match=r"^fin: an open curve .*partial"):
        ss.match(ss.Shape(F, closed=False, id="fin"), F, "whole")
    with pytest.raises(ss.ShapeError, match="views"):
        Whole(views=("plain", "side"))


def test_diffusion_joins_the_views():
    shapes = ss.datasets.catalogue(30)
    matrices = [ss.pairwise(shapes, method=Whole(views=view)) for view in VIEWS]
    expected = ss.rerank.diffusion([*matrices, ss.pairwise(shapes)])
    np.testing.assert_allclose(ss.pairwise(shapes, rerank="diffusion"), expected, atol=1e-6)


@settings(max_examples=4)
@given(drawn | seeds.map(blob))
def test_the_signature_equals_the_reference(simd_level, shape):
    assert np.linalg.norm(ss.embed([shape]) - ss.reference.embed([shape])) < 0.01


@pytest.mark.parametrize("name", AWKWARD)
def test_the_signature_ignores_pose_start_direction_and_density(name):
    points = AWKWARD[name]
    copies = [
        points,
        posed(np.roll(points, 2, axis=0), 37, 50, (9, 9), True),
        densified(points, 5)[::-1],
    ]
    signatures = ss.embed(copies)
    assert np.linalg.norm(signatures - signatures[0], axis=1).max() < 0.03
    np.testing.assert_allclose(np.linalg.norm(signatures, axis=1), 1, atol=1e-5)


def test_a_signature_is_the_same_in_any_collection():
    shapes = ss.datasets.catalogue(40)
    signatures = ss.embed(shapes)
    assert signatures.dtype == np.float32
    np.testing.assert_array_equal(ss.embed(shapes[7], threads=1), signatures[7:8])
    kinds = [shape.meta["kind"] for shape in shapes]
    assert ss.evaluate(signatures @ signatures.T, kinds).nearest_neighbour > 0.9
    with pytest.raises(ss.ShapeError, match=r"^fin: an open curve has no signature"):
        ss.embed([ss.Shape(F, closed=False, id="fin")])


def test_real_silhouettes_find_their_class(data):
    labels = dict(np.loadtxt(data / "kimia99" / "labels.csv", str, delimiter=",", skiprows=1))
    shapes = ss.read(data / "kimia99" / "shapes")
    assert sum(ss.evaluate(ss.pairwise(shapes), [labels[shape.id] for shape in shapes]).hits) >= 975


def test_signatures_are_the_same_on_an_executor():
    shapes = ss.datasets.catalogue(5)
    with ThreadPoolExecutor(2) as executor:
        np.testing.assert_array_equal(ss.embed(shapes, executor=executor), ss.embed(shapes))
