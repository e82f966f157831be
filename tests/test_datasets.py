from collections import Counter
from importlib.resources import files

import numpy as np
import pytest
import shapely

from shapeseek import Shape, ShapeError, datasets

KINDS = [datasets.hand, datasets.tool, datasets.fish, datasets.leaf, datasets.key]
ANGLES = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
CIRCLE = Shape(np.c_[np.cos(ANGLES), np.sin(ANGLES)], id="o", meta={"a": 1}, y_down=True)
SQUARE = Shape([(0, 0), (0, 1), (1, 1), (1, 0)])
# One pixel wide in places, as a traced mask can be: the outline runs out and back along a line.
SPURRED = Shape([(0, 0), (4, 0), (4, 2), (9, 2), (4, 2), (4, 4), (2, 4), (2, 9), (2, 4), (0, 4)])


def line(shape):
    return (shapely.LinearRing if shape.closed else shapely.LineString)(shape.points)


def shown(original, changed):
    """The share of the original outline that is still on the changed one."""
    probes = shapely.line_interpolate_point(line(original), np.arange(500) / 500, normalized=True)
    return np.mean(shapely.distance(probes, line(changed)) < 1e-9)


def test_every_generated_outline_is_closed_and_simple():
    for shape in datasets.catalogue(100, seed=1) + datasets.decoys() + datasets.jointed():
        assert shape.closed
        assert line(shape).is_simple, shape.id


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_fixes_the_individual(kind):
    assert np.array_equal(kind(4).points, kind(4).points)
    assert not np.allclose(kind(4).points, kind(5).points)
    assert len(kind(points=123).points) == 123
    with pytest.raises(ShapeError, match="100 points or more"):
        kind(points=10)


@pytest.mark.parametrize("kind", KINDS[:4])
def test_a_posture_moves_the_parts_and_keeps_their_size(kind):
    a, b = (shapely.Polygon(kind(2, posture=posture).points) for posture in (0, 1))
    assert a.hausdorff_distance(b) > 0.01
    assert a.area == pytest.approx(b.area, rel=0.1)


def test_a_catalogue_grows_at_its_end_and_changes_with_its_seed():
    short, long, other = datasets.catalogue(7), datasets.catalogue(16), datasets.catalogue(16, 1)
    assert np.array_equal(short[6].points, long[6].points)
    assert (long[15].id, long[15].meta["kind"]) == ("hand-003", "hand")
    assert np.array_equal(long[15].points, datasets.hand(3).points)
    assert len({shape.points.tobytes() for shape in long + other}) == 32


def test_jointed_objects_are_labelled():
    shapes = datasets.jointed()
    assert list(Counter(shape.meta["label"] for shape in shapes).values()) == [5] * 8
    assert len({shape.id for shape in shapes}) == 40
    with pytest.raises(ShapeError, match="8 jointed objects"):
        datasets.jointed(9)


def test_the_stored_decoys_are_the_drawn_ones():
    stored = np.load(files("shapeseek") / "decoys.npy")
    assert np.allclose(stored, [shape.points for shape in datasets.decoys()], atol=1e-4)


def test_decoys_are_fixed_and_run_from_round_to_spindly():
    shapes = datasets.decoys()
    assert np.array_equal(datasets.decoys(10)[9].points, shapes[9].points)
    polygons = [shapely.Polygon(shape.points) for shape in shapes]
    roundness = [4 * np.pi * polygon.area / polygon.length**2 for polygon in polygons]
    assert np.histogram(roundness, bins=5, range=(0, 1))[0].min() >= 10


@pytest.mark.parametrize("name", ["pose", "add_noise", "fragment", "occlude", "cover", "bend"])
def test_transforms_are_seeded_and_keep_the_labels(name):
    transform = getattr(datasets, name)
    result = transform(CIRCLE, seed=1)
    assert (result.id, result.meta, result.y_down) == ("o", {"a": 1}, True)
    assert np.array_equal(result.points, transform(CIRCLE, seed=np.random.default_rng(1)).points)
    assert not np.array_equal(result.points, transform(CIRCLE, seed=2).points)


def test_pose_flips_then_turns_then_scales_then_shifts():
    moved = datasets.pose(CIRCLE, angle=90, scale=2, shift=(10, 20), mirror=True)
    x, y = CIRCLE.points.T
    assert np.allclose(moved.points, np.c_[10 - 2 * y, 20 - 2 * x])


def test_a_random_pose_spans_its_ranges():
    poses = [datasets.pose(SQUARE, mirror=None, seed=seed) for seed in range(200)]
    edges = np.array([complex(*(shape.points[1] - shape.points[0])) for shape in poses])
    assert 0.5 <= abs(edges).min() < 0.55
    assert 1.8 < abs(edges).max() <= 2
    assert np.histogram(np.angle(edges), bins=4)[0].min() > 30
    assert 70 < sum(line(shape).is_ccw for shape in poses) < 130


def test_noise_has_the_stated_size_and_width():
    noise = np.array(
        [datasets.add_noise(CIRCLE, seed=seed).points - CIRCLE.points for seed in range(20)]
    )
    assert noise.std() == pytest.approx(0.003 * np.sqrt(np.pi), rel=0.03)
    # White noise under a Gaussian of 4 points correlates by 1/e at twice that distance.
    correlation = np.mean(noise * np.roll(noise, 8, axis=1)) / noise.var()
    assert correlation == pytest.approx(np.exp(-1), abs=0.05)


@pytest.mark.parametrize("shape", [SQUARE, Shape(SQUARE.points, closed=False)])
def test_a_fragment_is_an_arc_of_its_share(shape):
    arcs = [datasets.fragment(shape, 0.4, seed=seed) for seed in range(100)]
    shares = [line(arc).length / line(shape).length for arc in arcs]
    assert 0.36 <= min(shares) < 0.37
    assert 0.43 < max(shares) <= 0.44
    assert not arcs[0].closed
    assert all(line(shape).buffer(1e-9).contains(line(arc)) for arc in arcs)


def test_occlusion_leaves_a_chord():
    cut = datasets.occlude(CIRCLE, 0.25, seed=3)
    assert line(cut).length == pytest.approx(1.5 * np.pi + np.sqrt(2), rel=1e-5)
    half = Shape(CIRCLE.points[:1001], closed=False)
    cut = datasets.occlude(half, 0.5, seed=3)
    assert line(cut).length == pytest.approx(0.5 * np.pi + np.sqrt(2), rel=1e-5)


@pytest.mark.parametrize(
    "shape", [*datasets.catalogue(5), datasets.key(points=2500), SQUARE, SPURRED], ids=repr
)
def test_a_cover_hides_its_share_and_holds_the_shape(shape):
    for seed in range(8):
        covered = datasets.cover(shape, seed=seed)
        assert 0.59 <= shown(shape, covered) <= 0.81
        if shape is not SPURRED:
            assert line(covered).is_simple
            assert shapely.Polygon(covered.points).buffer(1e-9).contains(line(shape))


def test_a_bend_moves_points_by_its_amount_and_keeps_the_area():
    bent = [datasets.bend(CIRCLE, 0.1, seed=seed) for seed in range(30)]
    moves = np.array([shape.points - CIRCLE.points for shape in bent])
    assert np.sqrt(2 * np.mean(moves**2)) == pytest.approx(0.1, rel=0.15)
    wild = shapely.Polygon(datasets.bend(CIRCLE, 1.0).points)
    assert wild.is_valid
    assert wild.area == pytest.approx(np.pi, rel=1e-3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: datasets.fragment(CIRCLE, 30), "between 0 and 1"),
        (lambda: datasets.fragment(CIRCLE, jitter=1), "jitter"),
        (lambda: datasets.occlude(CIRCLE, 0), "between 0 and 1"),
        (lambda: datasets.cover(CIRCLE, (0.4, 0.2)), "a range"),
        (lambda: datasets.cover(datasets.fragment(CIRCLE)), "o: an open curve"),
        (lambda: datasets.pose(CIRCLE, scale=0), "positive"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(ShapeError, match=cause):
        call()
