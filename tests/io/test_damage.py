"""Seeded fuzzing: whatever is done to a file, it gives shapes or a `ShapeError` that names it.

Set SHAPESEEK_FUZZ to the number of damaged copies of each sample for a longer run.
"""

import io
import json
import os
import random
import re
import warnings
import zipfile

import pytest
from awkward import F
from outlines import F_MASK, lines
from PIL import Image
from roifile import ImagejRoi

import shapeseek as ss

COPIES = int(os.environ.get("SHAPESEEK_FUZZ", "80"))
JUNK = [b"", b"\0", b"\xff", b"\n", b"nan", b"1e999", b"-", b"9" * 30, b"null", b"[]", b"{}", b"#"]
JUNK += [bytes([character]) for character in b"\"',;.()<>= x0"]


def picture(format):
    stream = io.BytesIO()
    Image.fromarray(F_MASK[::5, ::5]).convert("L").save(stream, format)
    return stream.getvalue()


def archive():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        file.writestr(zipfile.ZipInfo("a.roi"), ImagejRoi.frompoints(F, name="f").tobytes(), 8)
    return stream.getvalue()


RING = [*F.tolist(), [0, 0]]
LINED = {
    "plain.csv": lines(F),
    "long.csv": "id;point;x;y;kind\n" + lines(F, "a;{i};{x};{y};k") + lines(F, "b;{i};{x};{y};k"),
    "a.tps": "LM=1\n1 1\nCURVES=1\nPOINTS=10\n" + lines(F, "{x} {y}") + "ID=a\nSCALE=2\n",
    "a.wkt": "POLYGON ((0 0, 4 0, 0 3, 0 0))\nSRID=4326;MULTILINESTRING ((0 0, 1 1, 2 0))\n",
    "yolo.txt": "0 0.1 0.1 0.9 0.1 0.5 0.8\n1 0.2 0.2 0.7 0.1 0.5 0.6 0.1 0.5\n",
    "a.svg": '<svg viewBox="0 0 99 99"><g id="a" transform="rotate(9)"><rect width="5" height="4"/>'
    '\n<path d="M0 0h9a5 5 0 0 1 0 9q-4 4-9 0z"/></g><use href="#a" x="3"/></svg>',
}
STRUCTURED = {
    "a.geojson": {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [[RING]]}},
    "coco.json": [
        {"id": 1, "segmentation": [list(F.flat)]},
        {"segmentation": {"size": [4, 4], "counts": [5, 2, 2, 2, 5]}},
        {"segmentation": {"size": [4, 4], "counts": "52203"}},
    ],
    "labelme.json": {
        "shapes": [{"label": "a", "shape_type": "circle", "points": [[1, 1], [5, 5]]}]
    },
}
SAMPLES = {
    **{name: text.encode() for name, text in LINED.items()},
    **{name: json.dumps(value, indent=0).encode() for name, value in STRUCTURED.items()},
    **{f"a.{format}": picture(format) for format in ("png", "gif", "tiff", "jpeg")},
    "a.roi": ImagejRoi.frompoints(F, name="f").tobytes(),
    "a.zip": archive(),
}

# Faults of a whole file or a whole outline, which have no one line.
WHOLE = (
    "empty|no outline|no columns|no points|not a table|not text|area|finite|ordered|extent|point"
)


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        rest = data[at + rng.choice([0, 1, 1, 4, 30, len(data)]) :]
        data = data[:at] + rng.choice([*JUNK, rng.randbytes(1), data[at // 2 : at]]) + rest
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_shapes_or_a_shape_error(tmp_path, name):
    path, rng, refusals = tmp_path / name, random.Random(name), []
    path.write_bytes(SAMPLES[name])
    assert ss.read(path, objects="all", image_size=(9, 9))
    for _ in range(COPIES):
        path.write_bytes(data := damaged(SAMPLES[name], rng))
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                assert ss.read(path, objects="all", image_size=(9, 9))
        except ss.ShapeError as error:
            refusals.append((str(error), data))
    assert refusals
    for message, data in refusals:
        assert message.startswith(str(path))
        assert "\n" not in message
        if name in LINED:
            assert re.search(rf"line \d|{WHOLE}", message.removeprefix(str(path))), data
            assert "it is damaged" not in message, data  # an exception that we did not foresee
