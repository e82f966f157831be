"""Tables, as programs and spreadsheets save them."""

import numpy as np
import pandas as pd
import pytest
from awkward import F, blob
from hypothesis import example, given
from hypothesis import strategies as st
from outlines import lines, put

import shapeseek as ss

G = F * 31.25 - 100.5
B = blob(0, 40)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", name="t.csv", **options):
        return ss.read(put(tmp_path / name, text, encoding), **options)

    return read


def european(text):
    return text.replace(".", ",")


@pytest.mark.parametrize(
    "text",
    [
        lines(G),
        "X,Y\n" + lines(G),
        "y,x\n" + lines(G, "{y},{x}"),
        "x, y\n" + lines(G, "{x}, {y}"),
        '"x","y"\n' + lines(G, '"{x}","{y}"'),
        "x;y\n" + european(lines(G, "{x};{y}")),
        european(lines(G, "{x};{y}")),
        european(lines(G, "{x}\t{y}")),
        "x,y\n" + european(lines(G, '"{x}","{y}"')),
        "x;y\n" + lines(G, "{x:,.2f};{y:,.2f}").translate(str.maketrans(",.", ".,")),
        "x;y\n" + european(lines(G, "{x:,.2f};{y:,.2f}").replace(",", "\u202f")),
        "x,y\n" + lines(G, '"{x:,.2f}","{y:,.2f}"').replace("-", "\u2212"),
        lines(G, "{x:12.3f} {y:12.3f} "),
        lines(G, "{x:e}|{y:e}"),
        "# x y\n" + lines(G, "{x} {y}"),
        "# a comment, with commas, 1, 2\n" * 60 + "x,y\n" + lines(G) + "# the end, at, last\n",
        "10\n" + lines(G, "{x} {y}"),
        "Outline x, y of leaf 12; 2024\n\nx,y\n" + lines(G),
        "Leaf 12;;\n;;\nx (mm);y (mm);\n" + european(lines(G, "{x};{y};\n;;")),
        "sep=;\nx;y\n" + lines(G, "{x};{y}"),
        "Leaf\n" + lines(G, "{x},{y}\n"),
        ("x,y\n" + lines(G)).replace("\n", "\r\n"),
        ("x,y\n" + lines(G)).replace("\n", "\r"),
        "id,pos_x,pos_y\n" + lines(G, "{i},{x},{y}"),
        ",0,1\n" + lines(G, "{i},{x},{y}"),
        "0,1\n" + lines(G),
        lines(G, "{i},{x},{y}"),
        '"V1" "V2"\n' + "".join(f'"{i}" {x} {y}\n' for i, (x, y) in enumerate(G, 1)),
        "point,x,y\n" + "".join(sorted(lines(G, "{i},{x},{y}").splitlines(True), reverse=True)),
    ],
)
def test_every_spelling_is_the_same_shape(read, text):
    [shape] = read(text)
    assert np.array_equal(shape.points, G)
    assert (shape.id, shape.closed, shape.meta) == ("t.csv", True, {})


def test_a_first_point_at_0_1_is_a_point(read):
    assert len(read("0,1\n5,1\n5,7\n")[0].points) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert read("id;x;y\n" + lines(F, "Müller;{x};{y}"), encoding)[0].id == "Müller"


@given(st.text(st.characters(categories=["L", "Sm", "So"], min_codepoint=160), min_size=1))
@example("a\u22122")
def test_utf_8_is_never_taken_for_anything_else(read, name):
    assert read("id,x,y\n" + lines(F, name + ",{x},{y}"))[0].id == name


def test_long_form_with_metadata(read):
    text = "Species,Specimen_ID,coord_id,X,Y,note\n"
    text += lines(F, "oak,007,{i},{x},{y},a;b") + lines(G, "oak,8,{i},{x},{y},{i}")
    first, second = read(text)
    assert (first.id, first.meta) == ("007", {"Species": "oak", "note": "a;b"})
    assert (second.id, second.meta) == ("8", {"Species": "oak"})
    assert np.array_equal(second.points, G)


def pair(form, first="a", second="b", offset=0):
    return lines(B, form.replace("@", first)) + lines(2 * B + offset, form.replace("@", second))


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (pair("@,{x},{y}"), ["a", "b"]),
        ("fish,x,y\n" + pair("@,{x},{y}"), ["a", "b"]),
        ("x,y,label\n" + pair("{x},{y},@", offset=50), ["a", "b"]),
        ("id,specimen,x,y\n" + pair("{i},@,{x},{y}"), ["a", "b"]),
        ("image_id,object_id,x,y\n" + pair("7,@,{x},{y}"), ["a", "b"]),
        ("id,x,y\n" + "".join(f"a,{x},{y}\nb,{2 * x},{2 * y}\n" for x, y in B), ["a", "b"]),
        ("id,x,y\na" + lines(B, ",{x},{y}") + "b" + lines(B, ",{x},{y}"), ["a", "b"]),
        ("id,side,x,y\n" + pair("1,@,{x},{y}") + pair("2,@,{x},{y}"), ["1/a", "1/b", "2/a", "2/b"]),
        ("id,x,y\n" + pair("@,{x},{y}", "#1", "#2"), ["#1", "#2"]),
    ],
)
def test_what_tells_shapes_apart(read, text, ids):
    shapes = read(text)
    assert [shape.id for shape in shapes] == ids
    assert {len(shape.points) for shape in shapes} == {len(B)}


def test_a_column_that_marks_stretches_does_not_divide_the_outline(read):
    text = "side,x,y\n" + lines(B[:20], "top,{x},{y}") + lines(B[20:], "bottom,{x},{y}")
    assert len(read(text)) == 1
    assert len(read(text, id_column="side")) == 2


def test_pieces_are_the_parts_of_a_record(read):
    text = "id,part,x,y\n" + lines(F, "a,1,{x},{y}") + lines(G, "a,2,{x},{y}")
    assert np.array_equal(read(text)[0].points, G)
    assert [shape.id for shape in read(text, objects="all")] == ["a#1", "a#2"]


def test_other_axes(read):
    [shape] = read("row,col\n" + lines(F, "{y},{x}"))
    assert (shape.points.tolist(), shape.y_down) == (F.tolist(), True)
    assert np.array_equal(read(lines(F, "{y},{x}"), axes="yx")[0].points, F)
    assert np.array_equal(read("u,v\n" + lines(F), columns=("u", "v"))[0].points, F)
    [square] = read("lat,lon\n60,10\n60,10.2\n60.1,10.2\n60.1,10\n")
    assert np.ptp(square.points, axis=0) == pytest.approx([11120, 11120], rel=0.003)


def test_a_mark_that_could_be_either_is_refused(read):
    text = "x;y\n0;0\n950;10\n1.200;800\n"
    with pytest.raises(ss.ShapeError, match=r"line 4: in '1\.200' .* decimal="):
        read(text)
    assert read(text, decimal=",")[0].points[2, 0] == 1200
    assert read(text, decimal=".")[0].points[2, 0] == 1.2
    assert read("x;y\n1,500;2,250\n3,125;2,000\n3,000;7,750\n")[0].points[0, 0] == 1.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n" + european(lines(G)), "line 2: it has 4 cells"),
        (european(lines(G)), "line 1: it has 4 columns"),
        ("x,y,z\n" + lines(F, "{x},{y},{i}"), "line 2: it has a third coordinate"),
        (lines(F, "{x},{y},1"), "line 1: it has 3 columns"),
        ("x,y\n0,0\n\n4,\n4,4\n", "line 4: y is empty"),
        ("x,y\n0,0\n4,nan\n4,4\n", "line 3: 'nan' is not"),
        ("x,y\n0,0\n4,1_0\n4,4\n", "line 3: '1_0' is not"),
        ('x,y,note\n0,0,"a\nb"\n4,?,\n4,4,\n', r"line 4: '\?' is not"),
        ("x;y\n0,5;0\n4.5;1\n4;4\n", r"line 3: '4\.5' is not"),
        ("0,o\n" + lines(F), "line 1: '0 o' is not an x and a y"),
        ("x,y\n0,0\n#DIV/0!,1\n4,4\n", "line 3: '#DIV/0!' is not"),
        ("0,0\n#N/A,#N/A\n4,4\n5,0\n", "line 2: '#N/A' is not"),
        ("x,y\n0,0\n####,1\n4,4\n", "line 3: '####' is not"),
        ("id,kind,x,y\n", "line 1: there are no points"),
        ("x,y\n", "line 1: there are no points"),
        ("x,y\nfoo,bar\n", "line"),
        ("", "it is empty"),
        ("id,x,y\na,0,0\n,0,1\na,1,1\n" + lines(F, "a,{x},{y}"), "line 3: its id is empty"),
        ("point,x,y\n" + pair("{i},{x},{y}"), "line 42: the numbering .* id_column="),
        ("id,x,y\n" + lines(F, "a,{x},{y}") + "b,1,1\n", r"id 'b' \(from line 12\)"),
    ],
)
def test_damage_is_named_with_its_line(read, text, message):
    with pytest.raises(ss.ShapeError, match=rf"t\.csv(: |, ){message}"):
        read(text)


def test_one_damaged_shape_can_be_skipped(read):
    text = "id,x,y\na,0,0\na,1,NA\na,1,1\n" + lines(F, "b,{x},{y}")
    with pytest.warns(ss.ShapeWarning, match="line 3: 'NA'"):
        assert [shape.id for shape in read(text, errors="skip")] == ["b"]


def test_a_column_of_geometries(read):
    [shape] = read('WKT,name,kind\n"POLYGON ((0 0, 4 0, 0 3, 0 0))",a,field\n')
    assert (shape.id, shape.meta, len(shape.points)) == ("a", {"kind": "field"}, 4)


def test_data_frames():
    frame = pd.DataFrame(np.vstack([F, G]), columns=["x", "y"])
    frame = frame.assign(id=np.repeat([4, 5], 10), mass=np.repeat([1.5, np.nan], 10))
    for source in (frame, frame.set_index("id")):
        assert [(s.id, s.meta) for s in ss.read(source)] == [("4", {"mass": 1.5}), ("5", {})]
    assert np.array_equal(ss.read(pd.DataFrame(F))[0].points, F)
    frame.loc[12, "x"] = np.nan
    with pytest.raises(ss.ShapeError, match="row 12: 'nan'"):
        ss.read(frame)


@pytest.mark.parametrize("outline", [B, np.vstack([G, G[:1]])])
@pytest.mark.parametrize("form", ["{x},{y}", "{x} {y}"])
def test_whole_outlines_between_blank_rows_are_not_run_together(read, outline, form):
    text = lines(outline, form) + "\n" + lines(3 * outline, form)
    first, second = read(text, objects="all")
    assert np.array_equal(first.points, outline)
    assert np.array_equal(second.points, 3 * outline)


@pytest.mark.parametrize("outline", [B, G])
def test_a_blank_row_within_an_outline_divides_nothing(read, outline):
    for at in range(1, len(outline)):
        [shape] = read(lines(outline[:at]) + "\n" + lines(outline[at:]), objects="all")
        assert np.array_equal(shape.points, outline)
