"""A small sound file in each format, and damage for it."""

import io
import json
import re
import zipfile
import zlib
from base64 import b64encode
from contextlib import suppress

import numpy as np
from awkward import F
from outlines import F_MASK, lines
from PIL import Image
from roifile import ImagejRoi

JUNK = [b"", b"\0", b"\xff", b"\n", b"nan", b"1e999", b"-", b"9" * 30, b"null", b"[]", b"{}", b"#"]
JUNK += [bytes([character]) for character in b"\"',;.()<>= x0\t"] + ["é\u00a0²".encode()]
NUMBERS = [b"0", b"-1", b"180", b"-180", b"15000", b"4294967296", b"1e-300", b"1e300", b"9" * 5000]


def saved(save):
    save(stream := io.BytesIO())
    return stream.getvalue()


def picture(format, mode="L"):
    return saved(
        lambda stream: Image.fromarray(F_MASK[::5, ::5]).convert(mode).save(stream, format)
    )


def archive(stream):
    with zipfile.ZipFile(stream, "w") as file:
        file.writestr(zipfile.ZipInfo("a.roi"), ImagejRoi.frompoints(F, name="f").tobytes(), 8)


RING = [*F.tolist(), [0, 0]]
SEAM = [[[[side * 180, 0], [side * 180, 9], [side * 170, 4], [side * 180, 0]]] for side in (1, -1)]
LINED = {
    "plain.csv": lines(F),
    "long.csv": "id;point;x;y;kind\n" + lines(F, "a;{i};{x};{y};k") + lines(F, "b;{i};{x};{y};k"),
    "locale.tsv": "Title\n\nname\tpart\tlon\tlat\n"
    + lines(F, '"a"\t1\t{x}\t{y}').replace(".", ","),
    "gaps.dat": "# x y\n" + "\n".join([lines(np.array(RING), "{x} {y}")] * 2),
    "wkt.csv": 'id,WKT\na,"POLYGON ((0 0, 4 0, 0 3, 0 0))"\nb,"LINESTRING (0 0, 1 1)"\n',
    "a.tps": "LM=1\n1 1\nCURVES=1\nPOINTS=10\n" + lines(F, "{x} {y}") + "ID=a\nSCALE=2\n",
    "a.wkt": "POLYGON ((0 0, 4 0, 0 3, 0 0))\nSRID=4326;MULTILINESTRING ((0 0, 1 1, 2 0))\n",
    "yolo.txt": "0 0.1 0.1 0.9 0.1 0.5 0.8\n1 0.2 0.2 0.7 0.1 0.5 0.6 0.1 0.5\n",
    "a.svg": '<svg viewBox="0 0 99 99"><g id="a" transform="rotate(9)"><rect width="5" height="4"/>'
    '\n<path d="M0 0h9a5 5 0 0 1 0 9q-4 4-9 0z"/></g><use href="#a" x="3"/></svg>',
}
STRUCTURED = {
    "a.geojson": {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [[RING]]}},
    "seam.geojson": {
        "type": "FeatureCollection",
        "crs": {"properties": {"name": "EPSG:4326"}},
        "features": [
            {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": SEAM}}
        ],
    },
    "set.json": {
        "images": [{"id": 1, "file_name": "a.jpg"}],
        "categories": [{"id": 1, "name": "f"}],
        "annotations": [{"image_id": 1, "category_id": 1, "segmentation": [list(F.flat)]}],
    },
    "coco.json": [
        {"id": 1, "segmentation": [list(F.flat)]},
        {"segmentation": {"size": [4, 4], "counts": [5, 2, 2, 2, 5]}},
        {"segmentation": {"size": [4, 4], "counts": "52203"}},
    ],
    "labelme.json": {
        "imagePath": "a.jpg",
        "shapes": [
            {"label": "a", "shape_type": "circle", "points": [[1, 1], [5, 5]]},
            {"shape_type": "mask", "points": [[1, 1]], "mask": b64encode(picture("png")).decode()},
        ],
    },
}
SAMPLES = {
    **{name: text.encode() for name, text in LINED.items()},
    **{name: json.dumps(value, indent=0).encode() for name, value in STRUCTURED.items()},
    **{f"a.{format}": picture(format) for format in ("png", "gif", "tiff", "jpeg")},
    **{f"{mode}.png": picture("png", mode) for mode in ("1", "P", "RGBA")},
    "a.npy": saved(lambda stream: np.save(stream, [F, F])),
    "a.roi": ImagejRoi.frompoints(F, name="f").tobytes(),
    "a.zip": saved(archive),
}


def damaged(name, data, rng):
    """`data` with a few stretches or numbers replaced."""
    if name.endswith(".png") and rng.random() < 0.8:
        return _damaged_under_checksums(data, rng)
    if name in STRUCTURED and rng.random() < 0.5:
        with suppress(ValueError):  # earlier damage may have left it in another encoding
            return json.dumps(_misshapen(json.loads(data), rng)).encode()
    for _ in range(rng.randint(1, 3)):
        numbers = list(re.finditer(rb"-?[\d.]+", data))
        at = rng.randrange(len(data) + 1)
        end = at + rng.choice([0, 1, 1, 4, 30, len(data)])
        new = rng.choice([*JUNK, rng.randbytes(1), data[at // 2 : at]])
        if numbers and rng.random() < 0.3:
            (at, end), new = rng.choice(numbers).span(), rng.choice(NUMBERS)
        elif rng.random() < 0.3:  # in place, so that a binary file keeps its layout
            end, new = at + 1, rng.randbytes(1)
        data = data[:at] + new + data[end:]
    return data


def _misshapen(value, rng):
    """Parsed JSON with one value somewhere replaced by one of another kind."""
    if not (value and isinstance(value, list | dict)) or rng.random() < 0.15:
        return rng.choice(
            [None, True, 7, 1e300, "", "a", [], {}, [value], [value, 1], {"a": value}]
        )
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _misshapen(value[key], rng)
    return value


def _damaged_under_checksums(data, rng):
    """A PNG whose chunks, or the pixels within them, are wrong in a way that no checksum shows."""
    found, at = data[:8], 8
    while at < len(data):
        size = int.from_bytes(data[at : at + 4])
        kind, body = data[at + 4 : at + 8], data[at + 8 : at + 8 + size]
        if rng.random() < 0.4:
            is_pixels = kind == b"IDAT" and data in SAMPLES.values()
            body = bytearray(zlib.decompress(body) if is_pixels else body)
            for _ in range(rng.choice([1, 1, 20]) if body else 0):
                body[rng.randrange(len(body))] = rng.choice([0, 1, 2, 3, 4, 8, 255])
            body = zlib.compress(body) if is_pixels else bytes(body)
        found += len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)
        at += size + 12
    return found
