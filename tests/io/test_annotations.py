"""COCO, LabelMe, YOLO, TPS and ImageJ."""

import base64
import io
import json
import zipfile

import numpy as np
import pytest
from awkward import F, blob, polar
from outlines import F_EDGES, F_MASK, apart, area, drawn, lines, put
from PIL import Image
from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi

import shapeseek as ss
from shapeseek.io import read_one


def test_coco_polygons_with_their_categories(tmp_path):
    document = {
        "images": [{"id": 3, "file_name": "photos/a.jpg"}],
        "categories": [{"id": 1, "name": "letter"}],
        "annotations": [
            {
                "id": 9,
                "image_id": 3,
                "category_id": 1,
                "segmentation": [[0, 0, 1, 0, 0, 1], list(F.flat)],
            },
            {"id": 10, "image_id": 3, "category_id": 1, "segmentation": []},
        ],
    }
    shapes = ss.read(put(tmp_path / "coco.json", json.dumps(document)))
    assert [(s.id, s.y_down, s.meta["category"], apart(s, F)) for s in shapes] == [
        ("9", True, "letter", 0)
    ]
    assert "id 10: it has no segmentation" in str(shapes.passed_over[0])
    assert [shape.id for shape in ss.read(document, objects="all")] == ["9#1", "9#2"]


@pytest.mark.parametrize(
    "mask", [F_MASK, F_MASK[20:180, 20:120], drawn(300 * blob(2) + 400, (700, 900))]
)
def test_both_kinds_of_coco_run_lengths(mask):
    flat = mask.ravel(order="F")
    runs = np.diff(np.r_[0, np.flatnonzero(np.diff(flat, prepend=False)), flat.size]).tolist()
    packed = pytest.importorskip("pycocotools.mask").encode(np.asfortranarray(mask, np.uint8))
    kinds = (runs, packed["counts"], packed["counts"].decode())
    results = [
        {"score": 0.5, "segmentation": {"size": np.array(mask.shape, float).tolist(), "counts": c}}
        for c in kinds
    ]
    expected = read_one(mask, backdrop="dark").points.tolist()
    assert [shape.points.tolist() for shape in ss.read(results)] == [expected] * 3


@pytest.mark.parametrize(
    ("segmentation", "cause"),
    [
        ({"size": [4, 4], "counts": [3, 99]}, "do not add up"),
        ({"size": [4, 4], "counts": "a~"}, "damaged"),
        ({"size": [10**6, 10**6], "counts": [0, 10**12]}, "250 megapixels"),
        ([[0, 0, 1, 1, 2]], "odd number"),
    ],
)
def test_damaged_coco(segmentation, cause):
    with pytest.raises(ss.ShapeError, match=f"annotation with id 7: .*{cause}"):
        ss.read([{"id": 7, "segmentation": segmentation}])


def test_labelme(tmp_path):
    png = io.BytesIO()
    Image.fromarray(F_MASK).save(png, "PNG")
    drawings = [
        {"shape_type": "rectangle", "points": [[30, 25], [10, 5]]},
        {"shape_type": "circle", "points": [[50, 50], [53, 54]]},
        {"points": F.tolist(), "group_id": 1},
        {"points": (F / 9 - 20).tolist(), "group_id": 1},
        {
            "shape_type": "mask",
            "points": [[5, 7], [144, 206]],
            "mask": base64.b64encode(png.getvalue()).decode(),
        },
        {"shape_type": "linestrip", "points": F.tolist()},
        {"shape_type": "point", "points": [[1, 1]]},
    ]
    document = {"imagePath": "..\\a.png", "shapes": [{"label": "it", **d} for d in drawings]}
    put(tmp_path / "a.json", json.dumps(document))
    Image.new("L", (9, 9)).save(tmp_path / "a.png")
    shapes = ss.read(tmp_path)
    box, circle, letter, mask, line = shapes
    assert (area(box), area(circle)) == pytest.approx((400, 25 * np.pi), rel=0.001)
    assert apart(letter, F) == 0
    assert apart(mask, np.add(F_EDGES, (5, 7))) < 0.4
    assert (line.closed, line.y_down, line.meta["label"]) == (False, True, "it")
    assert len(shapes.passed_over) == 2


def test_yolo_takes_the_size_from_the_image_or_the_caller(tmp_path):
    row = " ".join(map(str, (F / (200, 100)).flat))
    labels = put(tmp_path / "labels/train/a.txt", f"4 {row}\n2 {row}\n0 0.5 0.5 0.1 0.1\n")
    with pytest.raises(ss.ShapeError, match=r"a\.txt, line 1: .*image_size="):
        ss.read(labels)
    assert apart(ss.read(labels, image_size=(200, 100))[0], F) < 1e-9

    (tmp_path / "images/train").mkdir(parents=True)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("L", (100, 200)).save(tmp_path / "images/train/a.JPG", exif=exif)
    Image.new("L", (100, 200)).save(tmp_path / "images/train/nothing.png")
    put(tmp_path / "labels/train/nothing.txt", "")
    shapes = ss.read(tmp_path)
    assert max(apart(shape, F) for shape in shapes) < 1e-9
    assert [shape.meta["class"] for shape in shapes] == ["4", "2"]
    assert len(shapes.passed_over) == 4
    with pytest.raises(ss.ShapeError, match=r"line 2: '0\.o' is not a number"):
        ss.read(put(labels, f"4 {row}\n2 {row} 0.o\n"))


def test_an_odd_number_in_yolo_is_a_confidence_only_if_every_line_has_one(tmp_path):
    row, path = "3 0.1 8.5e-05 .9 0.1 0.5 0.8", tmp_path / "a.txt"
    shapes = ss.read(put(path, f"{row} 0.9\n{row} 0.4\n"), image_size=(9, 9))
    assert [shape.meta["confidence"] for shape in shapes] == [0.9, 0.4]
    for text in (f"{row} 0.9\n", f"{row} 0.9\n{row}\n"):
        with pytest.raises(ss.ShapeError, match="line 1: it has an odd number"):
            ss.read(put(path, text), image_size=(9, 9))


def block(points):
    return f"POINTS={len(points)}\n" + lines(points, "{x} {y}")


ARC = polar(np.ones(24))[:12]
TPS = (
    f"LM=0\nOUTLINES=1\n{block(F)}IMAGE=f.jpg\nID=f \nSCALE=0,5\n\n"
    f"lm=2\n1 1\nnan nan\ncurves=2\n{block(ARC)}{block(blob(0))}id=g\nscale=\n"
    f"LM=0\nCURVES=1\n{block(F)}"
)


def test_tps(tmp_path):
    shapes = ss.read(put(tmp_path / "a.TPS", TPS.replace("\n", "\r\n")))
    assert [(shape.id, shape.closed, shape.y_down) for shape in shapes] == [
        ("f", True, False),
        ("g#1", False, False),
        ("g#2", True, False),
        ("a.TPS", True, False),
    ]
    assert (apart(shapes[0], F / 2), shapes[0].meta) == (0, {"image": "f.jpg", "scale": 0.5})
    assert np.array_equal(shapes[1].points, ARC)


def test_landmarks_are_an_outline_only_on_request(tmp_path):
    path = put(tmp_path / "a.tps", "LM=10\n" + lines(F, "{x} {y}"))
    with pytest.raises(ss.ShapeError, match="pass closed="):
        ss.read(path)
    assert apart(read_one(path, closed=True), F) == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("35.0 40.0\n", "", "line 3: POINTS=10, but 9"),
        ("35.0 40.0", "35.0", "line 7: '35.0' is not an x and a y"),
        ("OUTLINES=1", "OUTLINES=2", "line 2: OUTLINES=2, but 1"),
        ("0,5", "big", "line 16: 'big' is not a number"),
    ],
)
def test_a_damaged_specimen_is_named_and_can_be_skipped(tmp_path, old, new, message):
    path = put(tmp_path / "a.tps", TPS.replace(old, new, 1))
    with pytest.raises(ss.ShapeError, match=rf"a\.tps.*{message}"):
        ss.read(path)
    with pytest.warns(ss.ShapeWarning, match=message):
        assert len(ss.read(path, errors="skip")) == 3


def test_an_image_and_a_tps_file_of_one_specimen_match_unmirrored(tmp_path):
    path = put(tmp_path / "a.tps", f"LM=0\nOUTLINES=1\n{block(F_EDGES * (1, -1) + (0, 200))}")
    found = ss.match(F_MASK, path)
    assert not found.mirrored
    assert found.score > 0.9


def roi(points, kind, name=""):
    made = ImagejRoi.frompoints(points, name=name)
    made.roitype = kind
    return made


def test_imagej_set(tmp_path):
    box = {"left": 10, "top": 20, "right": 50, "bottom": 40}
    spline = roi(50 * polar(np.ones(8)) + 60, ROI_TYPE.POLYGON, "spline")
    spline.options |= ROI_OPTIONS.SPLINE_FIT
    rois = [
        roi(F.astype(int), ROI_TYPE.POLYGON, "polygon"),
        roi(F + 0.25, ROI_TYPE.FREEHAND, "freehand"),
        roi(F, ROI_TYPE.POLYLINE, "polyline"),
        ImagejRoi(roitype=ROI_TYPE.LINE, x1=1, y1=2, x2=30, y2=9, name="line"),
        ImagejRoi(roitype=ROI_TYPE.OVAL, **box, name="oval"),
        ImagejRoi(roitype=ROI_TYPE.RECT, **box, z_position=3),
        spline,
        roi(F, ROI_TYPE.POINT, "points"),
    ]
    with zipfile.ZipFile(tmp_path / "RoiSet.zip", "w") as archive:
        for i, item in enumerate(rois):
            archive.writestr(f"{i}.roi", item.tobytes())
        archive.writestr("__MACOSX/._0.roi", b"junk")
    shapes = ss.read(tmp_path / "RoiSet.zip")
    found = {shape.id: shape for shape in shapes}
    assert [id for id, shape in found.items() if not shape.closed] == ["polyline", "line"]
    assert (apart(found["polygon"], F), apart(found["freehand"], F + 0.25)) == (0, 0)
    assert area(found["oval"]) == pytest.approx(200 * np.pi, rel=0.001)
    assert area(found["spline"]) == pytest.approx(2500 * np.pi, rel=0.005)
    assert (area(found["5"]), found["5"].meta, found["5"].y_down) == (800, {"slice": 3}, True)
    assert len(shapes.passed_over) == 2

    (tmp_path / "one.roi").write_bytes(rois[0].tobytes())
    assert read_one(tmp_path / "one.roi").id == "polygon"
    (tmp_path / "one.roi").write_bytes(rois[0].tobytes()[:70])
    with pytest.raises(ss.ShapeError, match=r"one\.roi: it is damaged"):
        ss.read(tmp_path / "one.roi")


def test_an_archive_larger_than_memory_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.roi", b"Iout")
        archive.infolist()[0].file_size = 2**55
    with pytest.raises(ss.ShapeError, match=r"unpacking it needs .* memory is"):
        ss.read(tmp_path / "a.zip")


def test_json_other_than_points_is_what_python_reads(tmp_path):
    fields = {
        "points": [[1, 2], [3, 4]],
        "extra": {"segmentation": [1, 2.0], "big": 10**30, "far": float("-inf"), "no": None},
        "text": 'a "\u00e9\U0001f600"\n',
        "flag": True,
    }
    path = put(tmp_path / "a.json", json.dumps([{"segmentation": [list(F.flat)], **fields}]))
    [shape] = ss.read(path)
    assert repr(shape.meta) == repr(fields)
    assert np.array_equal(shape.points, F)
