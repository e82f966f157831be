"""GeoJSON, WKT and geometry objects."""

import json

import numpy as np
import pytest
import shapely
from awkward import F
from outlines import apart, area, put

import shapeseek as ss
from shapeseek.io import read_one

DEGREE = 111_195.0  # metres


def ring(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def polygon(*rings):
    return {"type": "Polygon", "coordinates": list(rings)}


def feature(geometry, properties=None, **members):
    return {"type": "Feature", "geometry": geometry, "properties": properties, **members}


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


@pytest.mark.parametrize(
    "geometry",
    [
        polygon(ring(10, 59.5, 12, 60.5)),
        polygon(ring(179, 59.5, -179, 60.5)),
        polygon(ring(179, 59.5, 181, 60.5)),
        {
            "type": "MultiPolygon",
            "coordinates": [[ring(179.5, 59.5, 180, 60.5)], [ring(-180, 59.5, -178.5, 60.5)[::-1]]],
        },
    ],
)
def test_a_square_at_60_north_stays_square(tmp_path, geometry):
    shape = read_one(put(tmp_path / "a.geojson", json.dumps(geometry)))
    assert area(shape) == pytest.approx(DEGREE**2, rel=0.002)
    assert np.ptp(shape.points, axis=0) == pytest.approx([DEGREE, DEGREE], rel=0.02)
    assert shape.y_down is False


def test_a_cap_over_the_pole_has_no_slit():
    coast = [[lon, -80] for lon in range(-180, 181, 10)]
    cap = shapely.Polygon([*coast, [180, -90], [-180, -90]])
    for source in (shapely.geometry.mapping(cap), cap.wkt):
        shape = read_one(source)
        assert np.hypot(*shape.points.T) == pytest.approx(10 * DEGREE, rel=0.002)
        assert shape.y_down is False


def test_north_is_up_and_east_is_right():
    degrees = F / 1000 + [20, 0]
    shape = read_one(polygon(degrees.tolist()))
    assert shape.points - shape.points[0] == pytest.approx(F / 1000 * DEGREE, abs=1)


def test_features_give_ids_and_metadata_and_points_are_passed_over():
    shapes = ss.read(
        collection(
            feature(polygon(ring(0, 0, 3, 3), ring(1, 1, 2, 2)), {"name": "lake"}, id=0),
            feature(
                {"type": "LineString", "coordinates": [[0, 0, 9], [1, 1, 9], [2, 0, 9]]}, id="r"
            ),
            feature({"type": "Point", "coordinates": [0, 0]}),
            feature(None),
        ),
        objects="all",
    )
    assert [(s.id, s.closed, s.meta) for s in shapes] == [
        ("0", True, {"name": "lake"}),
        ("r", False, {}),
    ]
    assert [item[-9:] for item, _ in shapes.passed_over] == ["feature 3", "feature 4"]


def named(name):
    return {"type": "name", "properties": {"name": name}}


@pytest.mark.parametrize(
    ("source", "options", "y_down"),
    [
        (shapely.Polygon(F), {}, None),
        (shapely.Polygon(F).wkt, {}, None),
        (shapely.GeometryCollection([shapely.Point(0, 0), shapely.Polygon(F)]), {}, None),
        (shapely.MultiPolygon([shapely.box(-9, 0, -8, 1), shapely.Polygon(F)]), {}, None),
        (f"SRID=3857;{shapely.Polygon(F).wkt}", {}, False),
        (polygon(F.tolist()), {"lonlat": False}, None),
        (
            collection(feature(polygon(F.tolist())), crs=named("urn:ogc:def:crs:EPSG::27700")),
            {},
            False,
        ),
        (collection(feature(polygon(F.tolist())), feature(polygon(ring(0, 0, 9, 999)))), {}, None),
        ([feature(polygon(F.tolist()), {"objectType": "annotation"})], {}, True),
    ],
)
def test_flat_coordinates_are_left_alone(source, options, y_down):
    shape = ss.read(source, **options)[0]
    assert (apart(shape, F), shape.y_down) == (0, y_down)


def test_degrees_by_reference_system_or_option():
    geopandas = pytest.importorskip("geopandas")
    box = shapely.box(10, 59.5, 12, 60.5)
    frame = geopandas.GeoDataFrame({"name": ["a"]}, geometry=[box], index=["k"], crs=4326)
    assert (read_one(frame).id, read_one(frame).meta) == ("k", {"name": "a"})
    shapes = [
        *ss.read([frame, frame.geometry, frame.to_crs(32632), f"SRID=4326;{box.wkt}"]),
        read_one(box, lonlat=True),
        read_one(
            collection(feature(box.__geo_interface__), crs=named("urn:ogc:def:crs:OGC:1.3:CRS84"))
        ),
    ]
    assert [area(shape) for shape in shapes] == pytest.approx([DEGREE**2] * 6, rel=0.01)
    with pytest.raises(ss.ShapeError, match="not longitude and latitude"):
        ss.read(shapely.Polygon(9 * F), lonlat=True)


def test_a_wkt_file_has_a_geometry_to_a_line_or_over_several(tmp_path):
    text = "polygon ((0 0, 4 0,\n 0 3, 0 0))\n\nLINESTRING Z\n(0 0 1, 1 1 1, 2 0 1)\nPOINT (1 1)\n"
    shapes = ss.read(put(tmp_path / "a.wkt", text))
    assert [(shape.id, shape.closed) for shape in shapes] == [("a.wkt#1", True), ("a.wkt#2", False)]
    with pytest.raises(ss.ShapeError, match=r"a\.wkt, line 4: it is not valid WKT"):
        ss.read(put(tmp_path / "a.wkt", text.replace("2 0 1", "2 x")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"type": "Polygon",\n"coordinates": [[[0, 0],', "line 2: it is not valid JSON"),
        ('{"type": "Polygon"}', "'coordinates' is missing"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1], [1, 1]]]}', "not pairs of numbers"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1, null], [1, 1]]]}', "not finite"),
        ('{"kind": "Polygon"}', "not GeoJSON"),
        ("[" * 100_000, "line 1: .*nested over"),
    ],
    ids=lambda text: text[:30],
)
def test_damaged_geojson(tmp_path, text, message):
    with pytest.raises(ss.ShapeError, match=rf"a\.geojson: .*{message}"):
        ss.read(put(tmp_path / "a.geojson", text))


def test_a_projected_map_with_no_crs_has_y_up(tmp_path):
    ring = np.vstack([F, F[:1]]) * [10, -10] + [5e5, 6e6]
    path = tmp_path / "field.geojson"
    path.write_text(json.dumps({"type": "Polygon", "coordinates": [ring.tolist()]}))
    assert not ss.match(path, ss.Shape(F, y_down=True)).mirrored
