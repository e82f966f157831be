"""Seeded fuzzing: whatever is done to a file, it gives shapes or a `ShapeError` that names it.

benches/fuzz_readers.py is the longer run.
"""

import random
import re
import tracemalloc
import warnings

import numpy as np
import pytest
from damage import LINED, SAMPLES, damaged
from outlines import put

import shapeseek as ss

COPIES = 60

# Faults of a whole file or a whole outline, which have no one line.
WHOLE = (
    "empty|no outline|no columns|no points|not a table|not text|area|finite|ordered|extent|point"
)


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_shapes_or_a_shape_error(tmp_path, name):
    path, rng, refusals = tmp_path / name, random.Random(name), []
    path.write_bytes(SAMPLES[name])
    assert ss.read(path, objects="all", image_size=(9, 9))
    for _ in range(COPIES):
        path.write_bytes(data := damaged(name, SAMPLES[name], rng))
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


def test_a_header_that_gives_billions_of_empty_layers(tmp_path):
    np.save(tmp_path / "a.npy", np.empty((2**32, 0, 9)))
    with pytest.raises(ss.ShapeError, match="neither points nor pixels"):
        ss.read(tmp_path / "a.npy")


def test_a_length_in_a_png_sets_no_memory_aside(tmp_path):
    data = SAMPLES["a.png"]
    at = data.index(b"IDAT")
    (tmp_path / "a.png").write_bytes(data[: at - 4] + (2**31 - 1).to_bytes(4) + data[at:])
    tracemalloc.start()
    try:
        ss.read(tmp_path / "a.png")
        assert tracemalloc.get_traced_memory()[1] < 2**26
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tps", f"LM={'9' * 5000}\n", "line 1: LM=.* is not a count"),
        (
            "a.csv",
            'x,y,a\n0,0,\n4,0,\n4,4,"b\n0,4,\n',
            "line 4: a quote is opened and never closed",
        ),
        (
            "a.json",
            '{"type": "FeatureCollection", "features": 7}',
            "its 'features' is 7, not a list",
        ),
        ("a.json", '{"type": "Feature", "geometry": 7}', "7 stands where an object with 'type'"),
        ("a.json", '{"segmentation": {"size": [4, 1e300], "counts": [1]}}', "its size or its run"),
        ("a.json", '{"segmentation": [[1, 2, {}, 4]]}', "its coordinates are not pairs"),
        ("a.json", '{"images": [7], "annotations": [{"segmentation": []}]}', "7 stands where"),
        ("a.json", '{"imagePath": 7, "shapes": []}', "its 'imagePath' is 7, not text"),
        ("a.json", '{"shapes": [{"shape_type": "circle", "points": []}]}', "a circle has two"),
    ],
    ids=lambda text: text[:30],
)
def test_the_cause_is_in_the_words_of_the_format(tmp_path, name, text, message):
    with pytest.raises(ss.ShapeError, match=f": {message}"):
        ss.read(put(tmp_path / name, text))
