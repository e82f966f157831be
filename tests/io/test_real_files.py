"""Files that other people's programs wrote."""

import numpy as np
import pytest
from outlines import area

import shapeseek as ss
from shapeseek.io import read_one


@pytest.mark.filterwarnings("ignore:.*the largest of several objects")
@pytest.mark.parametrize(
    ("folder", "count", "open_curves"),
    [
        ("formats/coco", 705 + 12 + 734, 0),
        ("formats/csv", 126, 0),
        ("formats/geojson", 182, 0),
        ("formats/imagej", 16, 2),
        ("formats/labelme", 15, 2),
        ("formats/svg", 2, 0),
        ("formats/tps", 1215, 1212),
        ("formats/wkt", 2, 0),
        ("formats/yolo_seg", 11, 0),
        ("fins", 10, 10),
        ("olives", 210, 210),
        ("kimia99", 99, 0),
        ("fragments", 9, 0),
    ],
)
def test_every_file_reads(data, folder, count, open_curves):
    shapes = ss.read(data / folder)
    assert len({shape.id for shape in shapes}) == len(shapes) == count
    assert sum(not shape.closed for shape in shapes) == open_curves


def test_the_inverted_rat_is_a_rat(data):
    rats = {shape.id: area(shape) for shape in ss.read(data / "mpeg7/shapes/rat-*")}
    assert rats["rat-09.png"] == pytest.approx(np.median(list(rats.values())), rel=0.2)


def test_countries_have_their_areas(data):
    square_km = {
        "wkt/russia.wkt": 16.7e6,
        "wkt/antarctica.wkt": 12.2e6,
        "geojson/ZAF.geo.json": 1.25e6,
    }
    for name, expected in square_km.items():
        assert area(read_one(data / "formats" / name)) / 1e6 == pytest.approx(expected, rel=0.03)
