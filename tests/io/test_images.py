"""Masks and image files."""

import struct
import warnings
import zlib

import numpy as np
import pytest
import shapely
from awkward import F, blob
from hypothesis import given
from hypothesis.extra.numpy import arrays
from outlines import F_EDGES, F_MASK, apart, area, drawn
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo
from scipy import ndimage

import shapeseek as ss
from shapeseek import _core
from shapeseek.io import _raster, read_one
from shapeseek.io._record import Options

EXACT = read_one(F_MASK).points
RNG = np.random.default_rng(0)


def tones(inside, outside, dtype=np.uint8, mask=F_MASK):
    return np.where(mask[..., None] if np.ndim(outside) else mask, inside, outside).astype(dtype)


def palette(inside, outside, colours, **info):
    image = Image.fromarray(tones(inside, outside))
    image.putpalette(colours)
    image.info.update(info)
    return image


def test_the_outline_runs_between_pixels():
    mask = np.zeros((70, 80), bool)
    mask[10:60, 20:70] = True
    shape = read_one(mask)
    assert area(shape) == pytest.approx(2500, rel=0.001)
    assert shape.points.min(axis=0).tolist() == [19.5, 9.5]
    assert (shape.closed, shape.y_down) == (True, True)
    assert apart(read_one(F_MASK), F_EDGES) < 0.4


@given(arrays(bool, (9, 40)))
def test_regions_are_those_of_scipy(mask):
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    filled = [ndimage.binary_fill_holes(labels == i + 1).sum() for i in range(count)]
    assert _core.find_regions(mask.astype(np.uint32))[1].tolist() == filled


def outcome(source, objects):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            found = [shape.points.tolist() for shape in ss.read(source, objects=objects)]
        except ss.ShapeError as error:
            found = str(error)
    return found, [str(warning.message) for warning in caught]


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "P;1", "P;4", "RGB", "RGBA"])
def test_the_core_finds_in_a_plain_png_what_the_long_way_does(tmp_path, monkeypatch, mode):
    rng, path, plain = np.random.default_rng(5), tmp_path / "a.png", 0
    for trial in range(40):
        mask = np.pad(ndimage.gaussian_filter(rng.normal(size=(21, 27)), 2) > 0.05, trial % 3)
        mask[0, : trial % 7] = True
        colours = rng.choice(np.uint8([0, 90, 255, 255]), (2, 4))
        image, options = Image.fromarray(mask ^ (trial % 5 < 2)), {}
        if mode.startswith("P"):
            image = Image.fromarray(np.uint8(image) & 1)
            image.putpalette(colours[:, :3].tobytes())
            options = {"bits": int(mode[2:] or 8)}
        elif mode != "1":
            image = Image.fromarray(colours[np.uint8(image) & 1]).convert(mode)
        if trial % 4 == 0 and mode[0] in "1P":
            options["transparency"] = trial // 4 % 2
        image.save(path, **options)
        objects = ["largest", "all"][trial % 2]
        plain += bool(_raster.png_parts([str(path)], Options())[0])
        quick = outcome(path, objects)
        with monkeypatch.context() as patch:
            patch.setattr(_raster, "_may_be_plain", lambda options: False)
            assert outcome(path, objects) == quick
    assert plain >= 5


@pytest.mark.parametrize(
    "pixels",
    [
        ~F_MASK,
        tones(1, 0),
        tones(0, 255),
        tones(0.9, 0.1, float),
        tones(-5, 7, np.int64),
        tones(1, 0, np.float16),
        tones([200, 0, 0], [0, 100, 0]),
        tones([0, 0, 0, 255], [0, 0, 0, 0]),
        tones([0, 0, 0, 255], [255] * 4),
        tones(1, 0)[..., None],
        np.asfortranarray(F_MASK),
        tones(1, 0).tolist(),
        Image.fromarray(F_MASK),
    ],
)
def test_any_two_values_give_the_same_outline(pixels):
    assert np.array_equal(read_one(pixels).points, EXACT)


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("clear.png", Image.fromarray(tones([0, 0, 0, 255], [0, 0, 0, 0])), {}),
        ("clear-grey.png", Image.fromarray(tones([255, 255], [255, 0])), {}),
        ("palette.png", palette(0, 1, [255, 255, 255, 0, 0, 0]), {}),
        ("one-brightness.png", palette(0, 1, [90, 0, 0, 0, 90, 0]), {}),
        ("clear-palette.png", palette(1, 0, [0] * 6), {"transparency": 0}),
        ("palette.gif", palette(2, 0, [9, 9, 200, 0, 0, 0, 200, 9, 9]), {}),
        ("clear.gif", palette(1, 0, [0] * 6), {"transparency": 0, "optimize": False}),
        ("16-bit.png", Image.fromarray(tones(40000, 1000, np.uint16)), {}),
        ("16-bit.tif", Image.fromarray(tones(1000, 40000, np.uint16)), {}),
        ("float.tif", Image.fromarray(tones(0.3, 0.1, np.float32)), {}),
        ("1-bit.tif", Image.fromarray(F_MASK), {}),
        ("white-is-zero.TIFF", Image.fromarray(F_MASK), {"tiffinfo": {262: 0}}),
        ("cmyk.tif", Image.fromarray(tones(0, 255)).convert("CMYK"), {}),
        ("a.bmp", Image.fromarray(~F_MASK), {}),
    ],
)
def test_every_kind_of_file_gives_the_same_outline(tmp_path, name, image, options):
    image.save(tmp_path / name, **options)
    assert np.array_equal(read_one(tmp_path / name).points, EXACT)


def crossing_bar():
    mask = np.zeros((100, 100), bool)
    mask[:, 20:85] = True
    return mask


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize(
    "mask",
    [
        F_MASK[30:],
        F_MASK[20:, 20:],
        np.pad(np.ones((98, 98), bool), 1),
        np.pad(np.ones((60, 60), bool), ((0, 40), (0, 40))),
        np.hypot(*(np.indices((101, 101)) - 50)) < 51,
        np.hypot(*(np.indices((101, 101)) - 50)) < 64,
        crossing_bar(),
    ],
)
def test_an_object_on_the_border_is_still_the_object(mask, invert, soft):
    pixels = tones(220, 30, mask=mask ^ invert)
    if soft:
        pixels = pixels + np.random.default_rng(1).integers(0, 5, mask.shape)
    assert area(read_one(pixels)) == pytest.approx(mask.sum(), rel=0.002)


def test_a_picture_that_could_be_either_way_warns_and_takes_the_option():
    cropped = F_MASK[20:180, 20:120]
    with pytest.warns(ss.ShapeWarning, match="backdrop="):
        assert apart(read_one(cropped), F_EDGES - 20) < 0.4
    for pixels, backdrop in [
        (cropped, "dark"),
        (tones(0, 255, mask=cropped), "light"),
        (tones(7, 9, mask=cropped), 9),
        (tones([9, 9, 9], [255, 0, 0], mask=cropped), (255, 0, 0)),
        (tones([9, 9, 9], [255, 0, 0], mask=cropped), "red"),
    ]:
        assert apart(read_one(pixels, backdrop=backdrop), F_EDGES - 20) < 0.4
    assert area(read_one(F_MASK, backdrop="light")) == pytest.approx(F_MASK.size, abs=1)


@pytest.mark.parametrize("colour", [(8, 248, 8), (255, 255, 255), (128, 128, 128), (0, 0, 0)])
def test_a_textured_object_on_a_flat_colour(colour):
    texture = ndimage.zoom(
        np.random.default_rng(2).uniform(0, 255, (10, 7, 3)), (20, 20, 1), order=1
    )
    assert apart(read_one(tones(texture, colour)), F_EDGES) < 0.4


def test_a_backdrop_with_clear_corners_is_not_the_object():
    pixels = tones([0, 0, 0, 255], [255] * 4)
    pixels[:4, :4] = pixels[-4:, -4:] = 0
    assert np.array_equal(read_one(pixels).points, EXACT)
    square = np.pad(np.ones((98, 98), bool), 1)
    assert area(read_one(tones([0, 255], [0, 0], mask=square))) == 98 * 98 - 0.5


@pytest.mark.parametrize("colour", [(255, 0, 0), (30, 90, 200)])
def test_colour_that_bleeds_from_a_small_object_in_a_jpeg(tmp_path, colour):
    edge = F / 2 + 100.5
    Image.fromarray(tones(colour, [255] * 3, mask=drawn(edge, (300, 300)))).save(tmp_path / "a.jpg")
    assert apart(read_one(tmp_path / "a.jpg"), edge) < 1


def test_a_small_object_in_noise():
    edge = F / 2 + 100.5
    pixels = drawn(edge, (600, 600)) + np.random.default_rng(4).normal(0, 0.1, (600, 600))
    assert apart(read_one(pixels), edge) < 3


def test_a_faint_part_of_an_object_belongs_to_it():
    pixels = tones(0, 255)
    pixels[100:] = tones(215, 255)[100:]
    assert apart(read_one(pixels), F_EDGES) < 0.4


@pytest.mark.parametrize("quality", [20, 75])
@pytest.mark.parametrize("kind", ["white", "black", "colour", "textured"])
@pytest.mark.parametrize("size", [200, 400])
def test_jpeg_ringing_is_not_traced(tmp_path, kind, quality, size):
    edge = size * (0.3 * blob(1) + 0.5)
    mask = drawn(edge, (size, size))
    texture = ndimage.zoom(
        np.random.default_rng(3).uniform(0, 170, (10, 10, 3)), (size / 10, size / 10, 1), order=1
    )
    inside, outside = {
        "white": (255, 0),
        "black": (0, 255),
        "colour": ([200, 30, 30], [30, 90, 200]),
        "textured": (texture, [255] * 3),
    }[kind]
    Image.fromarray(tones(inside, outside, mask=mask)).save(tmp_path / "a.jpg", quality=quality)
    assert apart(read_one(tmp_path / "a.jpg"), edge) < (2 if np.ndim(outside) == 0 else 4)


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_blurred_edge_is_cut_halfway(noise):
    disc = np.hypot(*(np.indices((160, 160)) - 80)) < 50
    pixels = ndimage.gaussian_filter(disc * 1.0, 2) + RNG.normal(0, noise, disc.shape)
    assert area(read_one(pixels)) == pytest.approx(disc.sum(), rel=0.015)


def test_specks_spurs_and_holes_leave_the_outline_alone():
    mask = F_MASK.copy()
    mask[[0, 5, 190], [0, 100, 7]] = True
    mask[60, 40:70] = True
    mask[np.arange(180, 192), np.arange(60, 72)] = True
    mask[50:60, 25:35] = False
    assert apart(read_one(mask), F_EDGES) < 0.4
    shapes = ss.read(mask, objects="all")
    assert len(shapes) == 1
    assert "3 specks" in shapes.passed_over[0].reason


def test_pixels_that_touch_at_a_corner_are_one_object():
    mask = np.zeros((50, 50), bool)
    mask[5:25, 5:25] = mask[25:45, 25:45] = True
    assert area(read_one(mask)) == pytest.approx(800, abs=1)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_exif_rotation_is_as_a_viewer_shows_it(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(tones(255, 0))).save(tmp_path / f"a.{suffix}", exif=exif)
    assert apart(read_one(tmp_path / f"a.{suffix}"), F_EDGES) < 0.4


def test_rotation_in_the_xmp_of_a_png(tmp_path):
    text = PngInfo()
    text.add_itxt("XML:com.adobe.xmp", '<x tiff:Orientation="6"/>')
    Image.fromarray(np.rot90(tones(255, 0))).save(tmp_path / "a.png", pnginfo=text)
    assert np.array_equal(read_one(tmp_path / "a.png").points, EXACT)


def test_several_objects(tmp_path):
    mask = np.hstack([F_MASK, drawn(1.5 * F + 9.5, F_MASK.shape)])
    Image.fromarray(mask).save(tmp_path / "two.png")
    shapes = ss.read(tmp_path / "two.png", objects="all")
    assert [shape.id for shape in shapes] == ["two.png#1", "two.png#2"]
    with pytest.warns(ss.ShapeWarning, match=r'two\.png: the largest .* objects="all"'):
        assert np.array_equal(read_one(tmp_path / "two.png").points, EXACT)


def test_many_objects_some_on_the_border():
    rows, columns = np.indices((100, 100)) % 25
    mask = np.roll(np.hypot(rows - 12, columns - 12) < 9, 6, axis=0)
    assert len(ss.read(mask, objects="all")) == len(ss.read(~mask, objects="all")) == 20


def test_each_page_is_a_record(tmp_path):
    first, second = Image.fromarray(F_MASK), Image.fromarray(F_MASK[::-1])
    first.save(tmp_path / "stack.tif", save_all=True, append_images=[second])
    assert [shape.meta["page"] for shape in ss.read(tmp_path / "stack.tif")] == [1, 2]


def test_touching_labels_stay_apart(tmp_path):
    labels = np.zeros((40, 60), np.uint16)
    labels[5:35, 5:25], labels[5:35, 25:55] = 300, 1
    Image.fromarray(labels).save(tmp_path / "cells.png")
    shapes = ss.read(tmp_path / "cells.png", objects="labels")
    assert [(s.id, s.meta["label"], area(s)) for s in shapes] == [
        ("cells.png#1", 1, 899.5),
        ("cells.png#300", 300, 599.5),
    ]
    assert [shape.id for shape in ss.read(labels * 1.0, objects="labels")] == ["1", "300"]
    assert [s.id for s in ss.read(labels, objects="labels", backdrop=1)] == ["0", "300"]
    assert area(read_one(labels)) == 1499.5
    with pytest.raises(ss.ShapeError, match="whole numbers"):
        ss.read(labels / 7, objects="labels")


def test_labels_may_be_palette_indices_or_colours():
    assert read_one(palette(2, 0, [0] * 9), objects="labels").id == "2"
    assert read_one(tones([255, 0, 16], [255] * 3), objects="labels").id == "ff0010"


@pytest.mark.parametrize("width", [1, 5])
def test_a_stroke_is_one_open_curve(width):
    t = np.linspace(0, 1, 60)
    path = np.column_stack([20 + 160 * t, 60 + 35 * np.sin(7 * t)])
    image = Image.new("L", (200, 120), 255)
    ImageDraw.Draw(image).line(path.round().ravel().tolist(), 0, width, joint="curve")
    shape = read_one(image, closed=False)
    found, true = shapely.LineString(shape.points), shapely.LineString(path)
    assert not shape.closed
    assert found.hausdorff_distance(true) < 1 + width / 2
    assert found.length == pytest.approx(true.length, rel=0.1)


def test_what_is_not_a_stroke_is_refused():
    radius = np.hypot(*(np.indices((60, 60)) - 30))
    with pytest.raises(ss.ShapeError, match="filled shape"):
        ss.read(radius < 20, closed=False)
    with pytest.raises(ss.ShapeError, match="is a loop"):
        ss.read(abs(radius - 20) < 0.6, closed=False)


def test_blank_cut_and_false_images_name_the_file(tmp_path):
    Image.new("L", (20, 20), 7).save(tmp_path / "blank.png")
    Image.new("RGB", (20, 20), "red").save(tmp_path / "red.png")
    Image.new("RGBA", (20, 20)).save(tmp_path / "clear.png")
    Image.fromarray(tones(RNG.integers(0, 99, F_MASK.shape), 255)).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:1500])
    (tmp_path / "text.png").write_text("hello")
    causes = {"blank": "blank", "red": "blank", "clear": "blank", "cut": "trunc", "text": "not an"}
    for name, cause in causes.items():
        with pytest.raises(ss.ShapeError, match=rf"{name}\.png: .*{cause}"):
            ss.read(tmp_path / f"{name}.png")
    with pytest.raises(ss.ShapeError, match="NaN"):
        ss.read(tones(np.nan, 0, float))


def test_the_limit_on_pixels_is_ours_and_is_checked_from_the_header(tmp_path, monkeypatch):
    Image.fromarray(F_MASK).save(tmp_path / "a.png")
    Image.fromarray(F_MASK).save(tmp_path / "a.tif")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert len(ss.read(tmp_path)) == 2
    assert Image.MAX_IMAGE_PIXELS == 100
    data = bytearray((tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", 20_000, 12_501)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    for source in (tmp_path / "a.png", np.broadcast_to(True, (20_000, 12_501))):
        with pytest.raises(ss.ShapeError, match="limit of 250 megapixels"):
            ss.read(source)


@pytest.mark.parametrize("levels", [(0, 255), (255, 0)])
def test_a_line_round_the_picture_is_not_the_backdrop(levels):
    framed = np.pad(tones(*levels), 2, constant_values=levels[0])
    with pytest.warns(ss.ShapeWarning, match="frame"):
        assert np.array_equal(read_one(framed).points, EXACT + 2)
    assert area(read_one(framed, backdrop=levels[0])) == pytest.approx(F_MASK.size, rel=0.001)


def test_a_plate_with_a_hole_and_a_margin_is_a_plate():
    assert area(read_one(np.pad(~F_MASK, 12))) == pytest.approx(F_MASK.size, rel=0.001)
