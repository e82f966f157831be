import csv
import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from awkward import AWKWARD, densified, polygon, posed, seeds
from hypothesis import given
from PIL import Image, ImageDraw

import shapeseek as ss
from shapeseek import _core
from shapeseek._join_chance import fit_tails
from shapeseek.cli import main

# Pieces are about this many units across.
SIDE = 100


@pytest.fixture(scope="module")
def torn():
    return ss.datasets.tear(12, seed=3)


@pytest.fixture(scope="module")
def many():
    return ss.datasets.tear(180, seed=4)


@pytest.fixture(scope="module")
def screened(many):
    return ss.joins(many.pieces, threads=2)


def pair(match):
    return tuple(sorted((match.query_id, match.id)))


def clear(mates):
    """The pairs whose seam is long enough to be sure of."""
    return {two for two, share in mates.items() if share > 0.15}


def true_joins(found, mates):
    """The matches of the clear pairs, all of which must be there."""
    assert clear(mates) <= set(map(pair, found))
    return [match for match in found if pair(match) in clear(mates)]


def moved(points, matrix):
    matrix = np.asarray(matrix)
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def pose_error(match):
    """How far from its true place beside the mate the pose puts the centre of a piece."""
    truth = np.linalg.solve(match.shape.meta["matrix"], match.query.meta["matrix"])
    centre = match.query.points.mean(axis=0)
    return np.linalg.norm(moved(centre, match.matrix) - moved(centre, truth))


def changed(piece, linear, y_down=None):
    """A piece in other coordinates, which still knows its way back to the sheet."""
    back = np.array(piece.meta["matrix"])
    back[:2, :2] = back[:2, :2] @ np.linalg.inv(linear)
    points = piece.points @ np.transpose(linear)
    return ss.Shape(points, id=piece.id, meta={"matrix": back}, y_down=y_down)


def mask(points, size):
    picture = Image.new("1", (size, size))
    ImageDraw.Draw(picture).polygon(np.ravel(points).tolist(), fill=1)
    return np.array(picture)


def table(found):
    return {(match.query_id, match.id): match.score for match in found}


def test_mates_are_found_with_their_pose(torn, simd_level):
    for match in true_joins(ss.joins(torn.pieces), torn.mates):
        assert pose_error(match) < 0.015 * SIDE
        assert match.e_value < 0.05
        assert (match.scale, match.mirrored) == (pytest.approx(1), False)
        assert max(match.coverage) == pytest.approx(torn.mates[pair(match)], abs=0.06)
        apart = moved(match.pairs[:, 0], match.matrix) - match.pairs[:, 1]
        assert match.rms == pytest.approx(np.sqrt(np.mean(np.sum(apart**2, axis=1))))
        assert match.rms < 0.01 * SIDE


def test_each_piece_gets_its_k_best_in_the_order_given(torn):
    found = ss.joins(torn.pieces, k=3)
    assert [match.query_id for match in found] == [p.id for p in torn.pieces for _ in range(3)]
    assert all(match.id != match.query_id for match in found)
    scores = np.reshape([match.score for match in found], (-1, 3))
    assert (np.diff(scores) <= 0).all()
    assert ((scores > 0) & (scores <= 1)).all()
    assert [m.e_value for m in found] == pytest.approx([11 * m.p_value for m in found])


def test_a_pair_has_one_score_and_one_pose(torn):
    found = {(m.query_id, m.id): m for m in ss.joins(torn.pieces, k=99, mirror=True)}
    for (first, second), match in found.items():
        assert match.score == found[second, first].score
        np.testing.assert_allclose(match.matrix @ found[second, first].matrix, np.eye(3), atol=1e-9)


def test_no_pose_makes_pieces_overlap(torn):
    for match in ss.joins(torn.pieces, k=99):
        first, second = (
            mask(points + 3 * SIDE, 6 * SIDE)
            for points in (moved(match.query.points, match.matrix), match.shape.points)
        )
        assert (first & second).sum() < 0.04 * min(first.sum(), second.sum())


def test_a_perfect_seam_is_refused_if_the_pieces_collide_elsewhere():
    x = np.linspace(0, 100, 300)
    crack = np.column_stack([x, 3 * np.sin(x / 3) + 4 * np.sin(x * x / 400)])
    above = [*crack, (150, 0), (150, 60), (0, 60)]
    below = [*crack, (100, -20), (125, -20), (125, -10), (140, -10), (140, -60), (0, -60)]
    hooked = [(x, 40 if y == -10 else y) for x, y in below]
    free, colliding = (ss.joins([np.array(above), np.array(other)]) for other in (below, hooked))
    np.testing.assert_allclose(free[0].matrix, np.eye(3), atol=0.1)
    assert not any(np.allclose(match.matrix, np.eye(3), atol=5) for match in colliding)


@pytest.mark.parametrize("pixels", [None, 1, 4])
def test_straight_edges_earn_little(torn, pixels):
    # One straight cut at a shallow slope, which leaves the same stairs of pixels on both sides.
    cut = [(5, 60), (125, 66)]
    halves = [np.array([*cut, *rest]) for rest in ([(110, 130), (20, 140)], [(90, 5), (30, 10)])]
    others = [piece.points + 1.5 * SIDE for piece in torn.pieces]
    pieces = [*halves, *others]
    if pixels:
        pieces = [mask(points * pixels, 3 * SIDE * pixels) for points in pieces]
    found = ss.joins(pieces, k=99)
    straight = next(match for match in found if pair(match) == ("0", "1"))
    assert straight.e_value > 1
    assert straight.score < max(match.score for match in found) / 4


@pytest.mark.parametrize("pixels", [100, 2000])
def test_the_same_defaults_serve_any_resolution(pixels):
    pieces, mates = ss.datasets.tear(5, seed=1)
    scaled = [piece.points * pixels / SIDE for piece in pieces]
    masks = [mask(p - p.min(axis=0) + 2, int(np.ptp(p, axis=0).max()) + 5) for p in scaled]
    traced = [ss.read(one)[0].renamed(piece.id) for one, piece in zip(masks, pieces, strict=True)]
    assert all(match.e_value < 0.05 for match in true_joins(ss.joins(traced, k=3), mates))


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_units_start_direction_density_and_pose_do_not_matter(torn, unit):
    def redrawn(piece, turn):
        points = densified(np.roll(piece.points, 37 * turn, axis=0)[:: (-1) ** turn], 2)
        return ss.Shape(posed(points, 50 * turn, unit, (unit * 1e4, 0)), id=piece.id)

    before = table(true_joins(ss.joins(torn.pieces), torn.mates))
    after = table(ss.joins(list(map(redrawn, torn.pieces, range(12)))))
    assert {two: after[two] for two in before} == pytest.approx(before, abs=0.01)


def test_order_and_threads_do_not_matter(many, screened):
    backward = ss.joins(many.pieces[::-1], threads=1)
    assert table(screened) == table(backward)
    assert sorted(m.p_value for m in screened) == sorted(m.p_value for m in backward)


def test_the_screen_keeps_what_scoring_every_pair_finds(many, screened):
    everything = table(ss.joins(many.pieces, k=180, exhaustive=True))
    assert table(screened).items() <= everything.items()
    assert len(clear(many.mates) - set(map(pair, screened))) <= 0.02 * len(clear(many.mates))


def test_an_executor_changes_nothing(many, screened, torn):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert table(ss.joins(many.pieces, executor=pool)) == table(screened)
        assert table(ss.joins(torn.pieces, executor=pool)) == table(ss.joins(torn.pieces))


@pytest.mark.parametrize(("count", "background"), [(40, "decoys"), (90, "index")])
def test_p_values_are_calibrated(count, background):
    pieces, mates = ss.datasets.tear(count, seed=5)
    found = ss.joins(pieces, k=count)
    assert {match.background for match in found} == {background}
    strangers = np.array([match.p_value for match in found if pair(match) not in mates])
    assert 0.025 < np.mean(strangers < 0.05) < 0.08
    assert np.mean(strangers < 0.01) < 0.02


@pytest.mark.parametrize("count", [2, 3, 6])
def test_p_values_among_a_few_pieces_are_not_optimistic(many, count):
    found = (ss.joins(many.pieces[at : at + count], count) for at in range(0, 180, count))
    p = np.array([m.p_value for each in found for m in each if pair(m) not in many.mates])
    assert 0.01 < np.mean(p < 0.05) <= 0.05
    assert np.mean(p < 0.01) <= 0.01


def test_specks_are_not_taken_for_mates():
    pieces, mates = ss.datasets.tear(60, seed=7)
    specks = [ss.Shape(ss.datasets.tear(2, seed=i).pieces[0].points / 1.4**i) for i in range(3, 17)]
    found = ss.joins([*pieces, *specks])
    assert sum(match.e_value < 0.05 and pair(match) not in mates for match in found) <= 7


def test_the_tail_is_fitted_despite_failures_and_mates():
    scores = np.random.default_rng(0).gumbel(0.1, 0.01, (300, 64)).astype(np.float32)
    scores[scores < 0.098] = 0
    scores[:, :4] = 0.4
    fits = fit_tails(scores)
    assert np.mean([fit.location for fit in fits]) == pytest.approx(0.1, abs=0.002)
    assert np.mean([fit.scale for fit in fits]) == pytest.approx(0.01, rel=0.12)


def test_a_small_piece_finds_its_place_on_a_large_one():
    x = np.linspace(0, 1000, 6000)
    wiggles = np.sin(np.outer(x, np.geomspace(0.05, 1.1, 9)) + np.arange(9) ** 2)
    edge = np.column_stack([x, wiggles @ np.geomspace(3, 0.4, 9)])
    large = ss.Shape([*edge, (1000, -600), (0, -600)], id="large")
    small = ss.Shape([*edge[3000:3300], (550, 45), (500, 40)], id="small")
    others = ss.datasets.tear(6, sheet=ss.Shape([(0, 0), (1500, 0), (1500, 900), (0, 900)])).pieces
    best = ss.joins([small, large, *others], k=1)[0]
    assert (best.id, best.e_value < 0.05) == ("large", True)
    np.testing.assert_allclose(moved(small.points, best.matrix), small.points, atol=0.5)


def test_a_seam_goes_on_beyond_a_missing_piece():
    x = np.linspace(0, 200, 800)
    crack = np.column_stack([x, 3 * np.sin(x / 3) + 4 * np.sin(x * x / 900) + np.sin(x / 1.3)])
    above = np.array([*crack, (200, 70), (0, 70)])
    below = np.array([*crack[:340], (90, -40), (112, -35), *crack[460:], (200, -70), (0, -70)])
    match = ss.joins([above, below])[0]
    assert len(match.segments) == 2
    assert sum(segment.score for segment in match.segments) == pytest.approx(200 * match.score)
    np.testing.assert_allclose(moved(above, match.matrix), above, atol=0.2)


@pytest.mark.parametrize("seed", range(4))
def test_straight_borders_do_not_hide_the_true_seam(seed):
    pieces, mates = ss.datasets.tear(4, roughness=0.1, wear=0, noise=0, seed=seed)
    assert max(map(pose_error, true_joins(ss.joins(pieces), mates))) < 0.01 * SIDE


def test_pieces_that_lie_face_down_need_mirror(torn):
    down = {piece.id for piece in torn.pieces[::2]}
    pieces = [changed(p, np.diag([-1, 1])) if p.id in down else p for p in torn.pieces]
    for match in true_joins(ss.joins(pieces, mirror=True), torn.mates):
        assert match.mirrored == ((match.id in down) != (match.query_id in down))
        assert pose_error(match) < 0.015 * SIDE
    assert all(np.linalg.det(match.matrix) > 0 for match in ss.joins(pieces))


@pytest.mark.parametrize("rotation", [True, False])
def test_pieces_are_joined_as_drawn_whichever_way_y_points(torn, rotation):
    def upright(piece, y_down):
        turn = np.array(piece.meta["matrix"])[:2, :2]
        return changed(piece, np.diag([1, -1 if y_down else 1]) @ turn, y_down)

    pieces = list(map(upright, torn.pieces, [True, False] * 6))
    for match in true_joins(ss.joins(pieces, rotation=rotation), torn.mates):
        assert not match.mirrored
        assert abs(match.angle) < 1.5
        assert pose_error(match) < 0.015 * SIDE


def test_without_rotation_no_piece_is_turned(torn):
    assert {match.angle for match in ss.joins(torn.pieces, rotation=False)} == {0}


@pytest.mark.parametrize("gap", [-0.8, 0, 1.2])
def test_the_gap_is_measured_and_left_open(gap):
    def worn(piece):
        along = np.roll(piece.points, -3, axis=0) - np.roll(piece.points, 3, axis=0)
        inward = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)
        return ss.Shape(piece.points + inward * gap / 2, id=piece.id, meta=piece.meta)

    pieces, mates = ss.datasets.tear(12, roughness=0.1, wear=0, noise=0, seed=2)
    found = ss.joins(list(map(worn, pieces)))
    assert found[0].method.gap == pytest.approx(gap, abs=0.3)
    assert np.median(list(map(pose_error, true_joins(found, mates)))) < 0.3
    assert ss.joins(pieces, gap=gap)[0].method.gap == gap


@pytest.mark.parametrize("options", [{}, {"mirror": True, "gap": 1e9}, {"points": 64, "gap": -3}])
def test_awkward_outlines_get_finite_answers(options):
    sizes = [ss.Shape(AWKWARD["F"] * size, id=f"F {size}") for size in (1e-30, 1e30)]
    found = ss.joins([*(ss.Shape(p, id=name) for name, p in AWKWARD.items()), *sizes], **options)
    assert len(found) > 20
    for match in found:
        assert np.isfinite([match.score, match.p_value, match.rms, *match.matrix.flat]).all()
        assert match.segments


def test_any_k_beyond_the_pieces_gives_every_join(torn):
    asked, every = (ss.joins(torn.pieces[:3], k) for k in (10**20, 2))
    assert [join.score for join in asked] == [join.score for join in every] != []


def test_too_few_pieces_have_no_joins(torn):
    assert len(ss.joins([])) == len(ss.joins(torn.pieces[0])) == 0


@pytest.mark.parametrize(
    "options", [{"k": 0}, {"points": 8}, {"gap": float("nan")}, {"gap": "wide"}, {"threads": 0}]
)
def test_a_wrong_option_is_named(torn, options):
    with pytest.raises(ss.ShapeError, match=next(iter(options))):
        ss.joins(torn.pieces, **options)


def test_an_open_curve_is_named(torn):
    with pytest.raises(ss.ShapeError, match="piece-001: an open curve"):
        ss.joins([torn.pieces[0], ss.datasets.fragment(torn.pieces[1])])


def test_each_stage_of_progress_rises_to_its_total(many):
    stages = {}
    ss.joins(
        many.pieces, points=64, progress=lambda n, total: stages.setdefault(total, []).append(n)
    )
    assert len(stages) == 2
    assert all(steps == sorted(steps) and steps[-1] == total for total, steps in stages.items())


@given(seeds)
def test_diagonal_runs_equal_their_twin(simd_level, seed):
    rng = np.random.default_rng(seed)
    m, n, stride = rng.integers((0, 1, 1), (20, 110, 4)).tolist()
    rows = list(
        zip(rng.integers(-4, 5, (m, 3)).tolist(), rng.integers(0, 16, m).tolist(), strict=True)
    )
    table = rows, rng.integers(-4, 5, (n, 3)).tolist(), stride
    assert _core.diagonal_runs(*table) == ss.reference.diagonal_runs(*table)


def test_a_long_run_stops_at_the_ceiling(simd_level):
    assert _core.diagonal_runs([([0] * 3, 900)] * 80, [[0] * 3], 1) == [(65_535, 0, 73)]


@given(seeds)
def test_depths_equal_their_twin(simd_level, seed):
    outline, points = polygon(seed), np.random.default_rng(seed).uniform(-1, 1, (45, 2))
    expected = ss.reference.depths_inside(outline, points)
    np.testing.assert_allclose(_core.depths_inside(outline, points), expected)


@pytest.mark.parametrize("sheet", [None, ss.datasets.hand(1), ss.Shape(AWKWARD["F"][::-1])])
@pytest.mark.parametrize("uneven", [False, True])
def test_torn_pieces_make_up_their_sheet(sheet, uneven):
    def area(points):
        x, y = points.T
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2

    pieces, mates = ss.datasets.tear(9, sheet=sheet, wear=0, noise=0, uneven=uneven)
    whole = 9 * SIDE**2 if sheet is None else area(sheet.points)
    assert sum(area(piece.points) for piece in pieces) == pytest.approx(whole, rel=1e-4)
    placed = {p.id: moved(p.points, p.meta["matrix"]) @ [1, 1j] for p in pieces}
    assert {id for two in mates for id in two} == set(placed)
    assert all(np.abs(placed[a][:, None] - placed[b]).min() < 1e-9 for a, b in mates)


def test_the_command_writes_what_the_call_returns(examples, capsys):
    assert main(["joins", "pieces", "-k", "2", "--format", "json", "--html", "joins.html"]) == 0
    written = {(r["query_id"], r["id"]): r["score"] for r in json.loads(capsys.readouterr().out)}
    assert written == table(ss.joins("pieces", k=2))
    assert Path("joins.html").read_text(encoding="utf-8").count("<svg") >= 18


@pytest.mark.parametrize(("name", "count", "k"), [("fragments", 9, 4), ("jigsaw", 200, 4)])
def test_real_pieces(data, name, count, k):
    pieces = ss.read(sorted((data / name / "shapes").iterdir())[:count])
    ids = {piece.id for piece in pieces}
    with (data / name / "mates.csv").open(encoding="utf-8", newline="") as rows:
        mates = {tuple(sorted(row)) for row in csv.reader(rows) if set(row) <= ids}
    assert len(mates & set(map(pair, ss.joins(pieces, k)))) >= 0.95 * len(mates) > 10


def test_joins_take_the_scale_option_of_the_other_calls():
    pieces, mates = ss.datasets.tear(4)
    best = ss.joins(pieces, 1, mirror=False, rotation=True, scale=False)[0]
    assert (best.query_id, best.id) in mates
    with pytest.raises(ss.ShapeError, match="one scale"):
        ss.joins(pieces, scale=True)
