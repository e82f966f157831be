"""The files that the examples in the manual and in each ``--help`` use."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from .. import datasets
from .._errors import ShapeError
from .._shape import Shape

# Enough for the folder to be its own background.
SHAPES = 60

# Pixels along a picture's longer side, and around the shape.
SIZE, MARGIN = 240, 8

# Generated shapes have y up, and a picture has y down.
UPRIGHT = (1, -1)

# Pieces must all be at one scale: this many pixels a unit.
PIECES, PIECE_SCALE = 9, 2.0


def write_examples(folder: Path) -> None:
    """Write ``shapes/`` with its ``labels.csv``, three queries, and ``pieces/`` of a torn sheet."""
    if folder.exists() and any(folder.iterdir()):
        raise ShapeError(f"{folder}: it is not empty; name a new folder for the examples")
    (folder / "shapes").mkdir(parents=True)
    catalogue = datasets.catalogue(SHAPES)
    for shape in catalogue:
        _draw(shape, folder / "shapes" / f"{shape.id}.png")
    labels = "".join(f"{shape.id}.png,{shape.meta['kind']}\n" for shape in catalogue)
    (folder / "labels.csv").write_text(f"file,class\n{labels}", encoding="utf-8")

    _draw(datasets.pose(datasets.add_noise(datasets.key(3)), angle=40), folder / "query.png")
    covered = datasets.cover(datasets.hand(7), (0.25, 0.35))
    _draw(datasets.pose(covered, angle=130), folder / "covered.png")
    piece = datasets.pose(datasets.fragment(datasets.fish(5), 0.4, seed=1), angle=75, scale=100)
    np.savetxt(
        folder / "fragment.csv", piece.points * UPRIGHT, "%.3f", ",", header="x,y", comments=""
    )

    (folder / "pieces").mkdir()
    for piece in datasets.tear(PIECES).pieces:
        _draw(piece, folder / "pieces" / f"{piece.id}.png", PIECE_SCALE)


def _draw(shape: Shape, path: Path, scale: float | None = None) -> None:
    points = shape.points * UPRIGHT
    points -= points.min(axis=0)
    points = points * (scale or SIZE / points.max()) + MARGIN
    width, height = np.ceil(points.max(axis=0) + MARGIN).astype(int).tolist()
    picture = Image.new("1", (width, height), 1)
    ImageDraw.Draw(picture).polygon(points.ravel().tolist(), fill=0)
    picture.save(path)
