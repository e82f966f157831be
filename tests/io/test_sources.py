"""What `read` takes, in what order, and under what ids."""

import os

import numpy as np
import pytest
from awkward import F, polar
from outlines import F_MASK, lines, put
from PIL import Image

import shapeseek as ss
from shapeseek.io import _collect, read_one

XY = "x,y\n" + lines(F)
ARC = polar(np.ones(200))[:100]


def ids(shapes):
    return [shape.id for shape in shapes]


@pytest.mark.parametrize(
    "points",
    [
        F.astype(np.int32)[:, None],
        F.astype(np.int32)[:, None].tolist(),
        [tuple(row) for row in F],
        list(F),
        F.astype(np.float32),
        np.repeat(F, 2, axis=0)[::2],
        np.broadcast_to(F, F.shape),
    ],
)
def test_every_layout_of_points_is_one_shape(points):
    [shape] = ss.read(points)
    assert np.array_equal(shape.points, F)
    assert (shape.closed, shape.y_down, shape.id) == (True, None, "0")
    assert np.array_equal(read_one(points).points, F)
    assert read_one(points).id is None


def test_rows_and_columns_are_swapped_on_request():
    [shape] = ss.read(F[:, ::-1], axes="yx")
    assert np.array_equal(shape.points, F)
    assert shape.y_down


def test_bare_points_are_open_if_their_ends_are_far_apart():
    shapes = ss.read([F, ARC])
    assert [shape.closed for shape in shapes] == [True, False]
    assert shapes.guessed_open == [shapes[1]]
    assert ss.read(ARC, closed=True)[0].closed
    assert ss.read(F, closed=False).guessed_open == []


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (np.ones((9, 3)), "two columns"),
        (np.empty((0, 2)), "no points"),
        ([], "no points"),
        (F.T, "transpose"),
        ([(0, 0), (1,), (2, 2)], "differ in length"),
        (F * np.nan, "not finite"),
        (None, "not a path"),
        ({"a": 1}, "not GeoJSON"),
    ],
)
def test_a_bad_item_is_named(item, cause):
    with pytest.raises(ss.ShapeError, match=f"^item 1: .*{cause}"):
        ss.read([F, item])


def test_stacks_and_generators_are_collections():
    assert len(ss.read(np.stack([F, 2 * F, 3 * F]))) == 3
    assert len(ss.read(np.stack([F_MASK, ~F_MASK]))) == 2
    assert len(ss.read(points for points in (F, F))) == 2
    assert ss.read([]) == []


def test_shapes_pass_through_and_numbers_avoid_their_ids():
    named = [ss.Shape(F, id="1"), ss.Shape(F, id="1")]
    assert ss.read(named) == named
    assert read_one(named[0]) is named[0]
    assert ids(ss.read([ss.Shape(F), *named, F])) == ["0", "1", "1", "2"]
    assert ids(ss.read([ss.Shape(F), named[0], F], numbered=False)) == [None, "1", None]


def test_several_shapes_are_not_one():
    with pytest.raises(ss.ShapeError, match="holds 2 shapes"):
        read_one([F, F])


def test_a_folder_is_in_natural_order_and_lists_what_it_passes_over(tmp_path):
    for name in ("leaf10.csv", "Leaf2.csv", "leaf1.csv", "more/leaf1.csv", ".old.csv", "~$a.csv"):
        put(tmp_path / name, XY)
    put(tmp_path / "README.txt", "The columns are x and y in mm.\nSee the paper.\n")
    put(tmp_path / "labels.csv", "id,class\n1,3\n2,3\n3,4\n")
    put(tmp_path / "notes.json", '{"by": "me"}')
    put(tmp_path / "paper.pdf", "%PDF")
    shapes = ss.read(tmp_path)
    assert ids(shapes) == ["leaf1.csv", "Leaf2.csv", "leaf10.csv", "more/leaf1.csv"]
    assert len(shapes.passed_over) == 6
    assert ids(ss.read(f"{tmp_path}/**/leaf1*")) == ["leaf1.csv", "leaf10.csv", "more/leaf1.csv"]
    assert ids(ss.read([tmp_path / "more", tmp_path / "leaf1.csv"])) == [
        "more/leaf1.csv",
        "leaf1.csv",
    ]
    with pytest.raises(ss.ShapeError, match=r"labels\.csv: it has no columns x and y"):
        ss.read(tmp_path / "labels.csv")


def test_a_name_that_looks_like_a_glob_is_a_name(tmp_path):
    assert ids(ss.read(put(tmp_path / "a[1].csv", XY))) == ["a[1].csv"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")
def test_loops_and_pipes_do_not_hang_and_a_broken_link_is_damage(tmp_path):
    put(tmp_path / "a.csv", XY)
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.csv")
    assert len(ss.read(tmp_path).passed_over) == 2
    (tmp_path / "gone.csv").symlink_to(tmp_path / "nowhere")
    with pytest.raises(ss.ShapeError, match=r"gone\.csv: it cannot be read"):
        ss.read(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("pattern", ["**", "**/*", "**/*.csv", "**/**/?.csv"])
def test_a_deep_glob_follows_links_but_not_loops(tmp_path, monkeypatch, pattern):
    put(tmp_path / "here/a.csv", XY)
    put(tmp_path / "there/b.csv", XY)
    (tmp_path / "here/link").symlink_to(tmp_path / "there")
    for name in ("loop", "another"):
        (tmp_path / "here" / name).symlink_to(tmp_path / "here")
    monkeypatch.chdir(tmp_path / "here")
    assert ids(ss.read(pattern)) == ["a.csv", "link/b.csv"]


@pytest.mark.parametrize("held", [1, 10**6])
def test_spooled_shapes_are_those_of_read(tmp_path, monkeypatch, held):
    monkeypatch.setattr(_collect, "SPOOLED_BYTES", held)
    Image.fromarray(F_MASK).save(tmp_path / "a.png")
    for name in ("b.csv", "c.csv"):
        put(tmp_path / name, "id,x,y,kind\n" + lines(F, "s,{x},{y},k") + lines(ARC, "t,{x},{y},"))
    source = [tmp_path, F, ss.Shape(F, id="mine", meta={"no pickle": lambda: 0})]
    names, shapes = _collect.spooled(source)
    wanted = ss.read(source, numbered=False)
    assert (
        names == ids(wanted) == ["a.png", "b.csv:s", "b.csv:t", "c.csv:s", "c.csv:t", None, "mine"]
    )
    for a, b in zip(shapes, wanted, strict=True):
        assert (a.id, a.closed, a.y_down, a.meta) == (b.id, b.closed, b.y_down, b.meta)
        assert np.array_equal(a.points, b.points)


def test_nothing_to_read_is_an_error(tmp_path):
    for source in (tmp_path, tmp_path / "*.png", tmp_path / "a.csv", "", "a\0b", "a" * 5000):
        with pytest.raises(ss.ShapeError):
            ss.read(source)


def test_repeated_ids_get_the_file_or_a_number(tmp_path):
    for name, own in (("a.csv", "s"), ("b.csv", "s"), ("c.csv", "t")):
        put(tmp_path / name, "id,x,y\n" + lines(F, own + ",{x},{y}"))
    assert ids(ss.read(tmp_path)) == ["a.csv:s", "b.csv:s", "t"]
    assert ids(ss.read([tmp_path / "c.csv"] * 2)) == ["t#1", "t#2"]


def test_damage_stops_the_read_unless_skipped(tmp_path):
    put(tmp_path / "a.csv", XY)
    put(tmp_path / "b.csv", XY.replace("35.0,40.0", "35.0,forty"))
    put(tmp_path / "c.png", "not an image")
    with pytest.raises(ss.ShapeError, match=r"b\.csv: line 5: 'forty' is not a number"):
        ss.read(tmp_path)
    with pytest.warns(ss.ShapeWarning) as warnings:
        shapes = ss.read(tmp_path, errors="skip")
    assert ids(shapes) == ["a.csv"]
    assert [item[-5:] for item, _ in shapes.skipped] == ["b.csv", "c.png"]
    assert [warning.filename for warning in warnings] == [__file__] * 2


def test_threads_change_nothing_and_progress_counts_files(tmp_path):
    for i in range(9):
        Image.fromarray(np.roll(F_MASK, i, axis=0)).save(tmp_path / f"{i}.png")
    calls = []
    one = ss.read(tmp_path, threads=1)
    many = ss.read(tmp_path, threads=3, progress=lambda *call: calls.append(call))
    assert [shape.points.tolist() for shape in one] == [shape.points.tolist() for shape in many]
    assert calls == [(done, 9) for done in range(1, 10)]


def test_an_npy_file_is_its_array_and_is_never_unpickled(tmp_path):
    np.save(tmp_path / "f.npy", F)
    assert np.array_equal(read_one(tmp_path / "f.npy").points, F)
    np.save(tmp_path / "objects.npy", np.array([F, None], dtype=object))
    with pytest.raises(ss.ShapeError, match=r"objects\.npy"):
        ss.read(tmp_path / "objects.npy")


@pytest.mark.parametrize("option", ["objects", "errors", "axes", "closed", "decimal", "image_size"])
def test_a_wrong_option_is_named(option):
    with pytest.raises(ss.ShapeError, match=f"^{option} must be"):
        ss.read(F, **{option: "bogus"})
