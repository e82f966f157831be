"""Shapes in each format that `read` takes. A writer is given a new folder, and returns a source."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import shapeseek as ss

from .bench import Bench

Shapes = Sequence[ss.Shape]

# The side of a picture, in pixels.
SIDE = 256


def fitted(shape: ss.Shape, side: int = SIDE) -> np.ndarray:
    """The points, inside a square with a margin."""
    points = shape.points - shape.points.min(axis=0)
    return (points * (0.9 * side / points.max()) + 0.05 * side).round(4)


def drawn(points: np.ndarray, side: int) -> Image.Image:
    picture = Image.new("L", (side, side))
    ImageDraw.Draw(picture).polygon(points.ravel().tolist(), fill=255)
    return picture


def png(shapes: Shapes, folder: Path) -> Path:
    for shape in shapes:
        drawn(fitted(shape), SIDE).save(folder / f"{shape.id}.png")
    return folder


def pieces(shapes: Shapes, folder: Path) -> Path:
    """Pictures at one scale."""
    for shape in shapes:
        drawn(2 * shape.points + SIDE, 2 * SIDE).save(folder / f"{shape.id}.png")
    return folder


def label_image(count: int) -> np.ndarray:
    """Discs in rows of 100 or fewer, each with its own label."""
    disc = np.hypot(*(np.indices((24, 24)) - 11.5)) < 10
    return np.kron(np.arange(1, count + 1, dtype=np.int32).reshape(-1, min(count, 100)), disc)


def _text(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def _listed(shape: ss.Shape, between: str, within: str = " ") -> str:
    return between.join(f"{x}{within}{y}" for x, y in fitted(shape).tolist())


def _ring(shape: ss.Shape) -> list[list[float]]:
    points = fitted(shape).tolist()
    return [*points, points[0]]


def csv(shapes: Shapes, folder: Path) -> Path:
    rows = (f"{s.id},{x},{y}\n" for s in shapes for x, y in fitted(s).tolist())
    return _text(folder / "shapes.csv", "id,x,y\n" + "".join(rows))


def geojson(shapes: Shapes, folder: Path) -> Path:
    features = [
        {"type": "Feature", "id": s.id, "geometry": {"type": "Polygon", "coordinates": [_ring(s)]}}
        for s in shapes
    ]
    whole = {"type": "FeatureCollection", "crs": None, "features": features}
    return _text(folder / "shapes.geojson", json.dumps(whole))


def wkt(shapes: Shapes, folder: Path) -> Path:
    rings = (", ".join(f"{x} {y}" for x, y in _ring(shape)) for shape in shapes)
    return _text(folder / "shapes.wkt", "".join(f"POLYGON (({ring}))\n" for ring in rings))


def tps(shapes: Shapes, folder: Path) -> Path:
    records = (
        "\n".join(["LM=0", "OUTLINES=1", f"POINTS={len(s.points)}", _listed(s, "\n"), f"ID={s.id}"])
        for s in shapes
    )
    return _text(folder / "shapes.tps", "\n".join(records))


def svg(shapes: Shapes, folder: Path) -> Path:
    for shape in shapes:
        path = f'<path d="M {_listed(shape, " L ", ",")} Z"/>'
        _text(folder / f"{shape.id}.svg", f'<svg xmlns="http://www.w3.org/2000/svg">{path}</svg>')
    return folder


def coco(shapes: Shapes, folder: Path) -> Path:
    whole = {
        "images": [{"id": 1, "file_name": "scene.png", "width": SIDE, "height": SIDE}],
        "categories": [{"id": 1, "name": "thing"}],
        "annotations": [
            {"id": at, "image_id": 1, "category_id": 1, "segmentation": [flat.ravel().tolist()]}
            for at, flat in enumerate(map(fitted, shapes))
        ],
    }
    return _text(folder / "coco.json", json.dumps(whole))


def labelme(shapes: Shapes, folder: Path) -> Path:
    listed = [
        {"label": s.id, "shape_type": "polygon", "points": fitted(s).tolist()} for s in shapes
    ]
    whole = {"shapes": listed, "imagePath": "scene.png", "imageWidth": SIDE, "imageHeight": SIDE}
    return _text(folder / "scene.json", json.dumps(whole))


def yolo(shapes: Shapes, folder: Path) -> Path:
    rows = (" ".join(f"{v:.6f}" for v in (fitted(s) / SIDE).ravel().tolist()) for s in shapes)
    return _text(folder / "scene.txt", "".join(f"0 {row}\n" for row in rows))


def imagej(shapes: Shapes, folder: Path) -> Path:
    from roifile import ImagejRoi, roiwrite

    roiwrite(folder / "RoiSet.zip", [ImagejRoi.frompoints(fitted(s), name=s.id) for s in shapes])
    return folder / "RoiSet.zip"


def npy(shapes: Shapes, folder: Path) -> Path:
    np.save(folder / "shapes.npy", [fitted(shape) for shape in shapes])
    return folder / "shapes.npy"


def written(bench: Bench, writer: Callable[[Shapes, Path], Path], shapes: Shapes) -> Path:
    return _written(bench, writer, tuple(shapes))


@cache
def _written(bench: Bench, writer: Callable[[Shapes, Path], Path], shapes: Shapes) -> Path:
    folder = bench.new_path()
    folder.mkdir()
    return writer(shapes, folder)
