"""`write` and `shapeseek convert`."""

import csv
import json
import os

import numpy as np
import pytest
from awkward import F, blob, posed
from hypothesis import given, settings
from hypothesis import strategies as st
from outlines import apart, lines, put

import shapeseek as ss
from shapeseek.cli import main
from shapeseek.io._atomic import atomic_write
from shapeseek.io._spreadsheet import guard, unguard

AWKWARD_TEXT = st.text("ab7 '\"=+-@#,;\t\né名.", min_size=1, max_size=6)
KEYS = AWKWARD_TEXT | st.sampled_from(
    ["id", "X", "y (mm)", "closed", "part", "point", "meta.a", "name"]
)


@st.composite
def shapes(draw):
    return ss.Shape(
        blob(draw(st.integers(0, 99)), draw(st.integers(3, 9)))
        * draw(st.sampled_from([1e-9, 1, 1e12])),
        closed=draw(st.booleans()),
        id=draw(AWKWARD_TEXT),
        meta=draw(st.dictionaries(KEYS, AWKWARD_TEXT, max_size=3)),
        y_down=draw(st.none() | st.booleans()),
    )


@pytest.mark.parametrize("name", ["a.csv", "a.geojson"])
@settings(max_examples=100)
@given(st.lists(shapes(), min_size=1, max_size=3, unique_by=lambda shape: shape.id))
def test_written_then_read_is_the_same(tmp_path, name, written):
    ss.io.write(written, tmp_path / name, overwrite=True)
    for a, b in zip(written, ss.read(tmp_path / name), strict=True):
        assert (a.id, a.closed, a.y_down, a.meta) == (b.id, b.closed, b.y_down, b.meta)
        assert np.array_equal(a.points, b.points)


@settings(max_examples=200)
@given(AWKWARD_TEXT)
def test_guarded_text_is_no_formula_and_can_be_undone(text):
    assert guard(text)[0] not in "=+-@ \t\n"
    assert unguard(guard(text).strip()) == text


def test_cells_are_safe_in_a_spreadsheet_and_geojson_is_strict(tmp_path):
    meta = {"@key": "+1", "mass": np.float32(-2), "box": np.arange(2), "none": np.nan}
    shape = ss.Shape(F, id="=SUM(A1)", meta=meta)
    ss.io.write([shape], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        header, row, *_ = csv.reader(file)
    assert (header[5], row[0], *row[5:]) == ("'@key", "'=SUM(A1)", "'+1", "-2.0", "[0, 1]", "")
    ss.io.write([shape], tmp_path / "a.json")
    [feature] = json.loads((tmp_path / "a.json").read_text())["features"]
    assert feature["properties"] == {"@key": "+1", "mass": -2, "box": [0, 1], "none": None}
    [ring] = feature["geometry"]["coordinates"]
    assert ring[0] == ring[-1]


@pytest.mark.parametrize("name", ["a.csv", "a.geojson"])
def test_an_id_from_a_file_name_that_is_not_unicode_reads_back(tmp_path, name):
    ss.io.write([ss.Shape(F, id="caf\udce9")], tmp_path / name)
    assert ss.read(tmp_path / name)[0].id == r"caf\udce9"


def test_no_file_is_lost(tmp_path):
    text = "x,y\n" + lines(F)
    source, other = put(tmp_path / "in.csv", text), put(tmp_path / "other.csv", text)
    os.link(source, tmp_path / "alias.csv")
    for given_as in (source, ss.read(source)):
        for target in (source, tmp_path / "alias.csv"):
            with pytest.raises(ss.ShapeError, match="one of the inputs"):
                ss.io.write(given_as, target, overwrite=True)
    with pytest.raises(ss.ShapeError, match="it exists"):
        ss.io.write(source, other)

    def interrupted():
        with atomic_write(other) as file:
            file.write("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == [text] * 3


def test_what_cannot_be_written(tmp_path):
    with pytest.raises(ss.ShapeError, match="2 shapes have this id"):
        ss.io.write([ss.Shape(F, id="a")] * 2, tmp_path / "a.csv")
    with pytest.raises(ss.ShapeError, match="must end in"):
        ss.io.write(F, tmp_path / "a.png")
    with pytest.raises(ss.ShapeError, match="folder does not exist"):
        ss.io.write(F, tmp_path / "no" / "a.csv")


def test_convert_as_read_and_aligned(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    moved = posed(F, 37, 1.7, (200, 5), mirrored=True)
    put(tmp_path / "in/a.csv", lines(F))
    put(tmp_path / "in/b.csv", lines(moved))
    assert main(["convert", "in", "-o", "out.geojson"]) == 0
    assert apart(ss.read("out.geojson")[1], moved) == 0

    aligning = ["convert", "in", "-o", "out.geojson", "--align-to", "a.csv"]
    assert main(aligning) == 1
    assert "pass --overwrite" in capsys.readouterr().err
    assert main([*aligning, "--overwrite"]) == 0
    first, second = ss.read("out.geojson")
    assert (apart(first, F), second.meta["align_mirrored"]) == (0, True)
    assert apart(second, F) < 0.5

    assert main(["convert", "in", "-o", "in/a.csv", "--overwrite"]) == 1
    assert (tmp_path / "in/a.csv").read_text() == lines(F)
