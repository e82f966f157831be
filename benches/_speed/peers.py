"""What other libraries take for the same unit of work, on one thread each."""

import json
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from _data import efd, even_points
from PIL import Image

import shapeseek as ss

from .inputs import classes
from .timing import Job

Shapes = Sequence[ss.Shape]

# A peer whose time is the same for every shape gets at most this many.
SAMPLE = 100


@cache
def _opencv():
    import cv2

    cv2.setNumThreads(1)
    return cv2


def _contours(shapes: Shapes) -> list[np.ndarray]:
    return [even_points(shape).astype(np.float32)[:, None] for shape in shapes]


def _finite(values) -> bool:
    return np.isfinite(values).all()


def shape_context(shapes: Shapes, count: int = 12) -> Job:
    """A pair, at 100 points."""
    extractor = _opencv().createShapeContextDistanceExtractor()
    pairs = list(pairwise(_contours(shapes[: count + 1])))
    return Job(
        lambda: [extractor.computeDistance(*pair) for pair in pairs],
        _finite,
        len(pairs),
        "OpenCV's shape context",
    )


def hu_moments(shapes: Shapes) -> Job:
    """A pair, at 100 points."""
    cv2, contours = _opencv(), _contours(shapes[:1000])
    return Job(
        lambda: [cv2.matchShapes(contours[0], c, cv2.CONTOURS_MATCH_I1, 0) for c in contours],
        lambda distances: np.argmin(distances) == 0,
        len(contours),
        "`cv2.matchShapes`",
    )


def pyefd(shapes: Shapes, points: int = 100) -> Job:
    """A shape."""
    contours = [even_points(shape, points) for shape in shapes[:SAMPLE]]
    return Job(lambda: [efd(each) for each in contours], _finite, len(contours), "pyefd")


def pyefd_classifier(shapes: Shapes, queries: Shapes) -> Job:
    """Fitting and predicting, as a whole."""
    from sklearn.neighbors import KNeighborsClassifier

    def run() -> np.ndarray:
        known, asked = (np.abs([efd(s.points) for s in side]) for side in (shapes, queries))
        return KNeighborsClassifier(1).fit(known, classes(shapes)).predict(asked)

    return Job(run, lambda named: np.mean(named == classes(queries)) > 0.5, 1, "pyefd and 1-NN")


@cache
def _proteins() -> list[str]:
    """A query of 340 and 1,400 targets of 170, at random."""
    rng, letters = np.random.default_rng(0), list("ACDEFGHIKLMNPQRSTVWY")
    return ["".join(rng.choice(letters, n)) for n in [340] + [170] * 1400]


def pyopal() -> Job:
    """A pair of proteins. It must agree with parasail."""
    import pyopal

    query, *targets = _proteins()
    aligner, database = pyopal.Aligner("BLOSUM62", 11, 1), pyopal.Database(targets)
    return Job(
        lambda: aligner.align(query, database, mode="score", algorithm="sw"),
        lambda found: [one.score for one in found] == parasail().call(),
        len(targets),
        "pyopal",
    )


def parasail() -> Job:
    """A pair of the same proteins. It must agree with pyopal."""
    import parasail

    query, *targets = _proteins()
    profile = parasail.profile_create_sat(query, parasail.blosum62)
    return Job(
        lambda: [parasail.sw_striped_profile_sat(profile, one, 11, 1).score for one in targets],
        lambda scores: scores == [one.score for one in pyopal().call()],
        len(targets),
        "parasail",
    )


def pygmtools(shapes: Shapes) -> Job:
    """One orientation: 500 candidates, their affinities by NumPy, `sm`, and then Hungarian."""
    import pygmtools

    points = even_points(shapes[0]) @ (1, 1j)
    rows, columns = np.repeat(np.arange(100), 5), np.random.default_rng(0).integers(100, size=500)
    columns[::5] = np.arange(100)

    def run() -> np.ndarray:
        first, second = (np.abs(p - p[:, None]) / np.std(p) for p in (points, 2j * points))
        difference = first[np.ix_(rows, rows)] - second[np.ix_(columns, columns)]
        likely = pygmtools.sm(np.exp(difference**2 / -0.01), 5, 100)
        weights = np.zeros((100, 100))
        weights[rows, columns] = likely.T.ravel()
        return pygmtools.hungarian(weights)

    return Job(run, lambda chosen: np.trace(chosen) > 50, 1, "pygmtools")


def outline(mask: np.ndarray) -> np.ndarray:
    cv2 = _opencv()
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return max(contours, key=cv2.contourArea)[:, 0]


def _each(name: str, call, count: int) -> Job:
    """A job that gives one item for each of `count` shapes."""
    return Job(call, lambda found: len(found) == count, count, name)


def tracing(files: Sequence[Path]) -> Job:
    def run() -> list[np.ndarray]:
        return [outline(np.asarray(Image.open(file).convert("L")) > 127) for file in files]

    return _each("Pillow and `findContours`", run, len(files))


def contours(masks: Sequence[np.ndarray]) -> Job:
    return _each("`findContours`", lambda: [outline(mask) for mask in masks], len(masks))


def labels(image: np.ndarray) -> Job:
    from scipy.ndimage import find_objects

    def run() -> list[np.ndarray]:
        return [outline(image[box] == label) for label, box in enumerate(find_objects(image), 1)]

    return _each("`find_objects` and `findContours`", run, int(image.max()))


def polygons(arrays: Sequence[np.ndarray]) -> Job:
    import shapely

    return _each("shapely", lambda: [shapely.Polygon(each) for each in arrays], len(arrays))


def csv(path: Path, count: int) -> Job:
    import pandas as pd

    def run() -> list[np.ndarray]:
        table = pd.read_csv(path)
        points = table[["x", "y"]].to_numpy()
        return [points[rows] for rows in table.groupby("id").indices.values()]

    return _each("pandas", run, count)


def geojson(path: Path, count: int) -> Job:
    import shapely

    return _each("shapely", lambda: shapely.from_geojson(path.read_text()).geoms, count)


def wkt(path: Path, count: int) -> Job:
    import shapely

    return _each("shapely", lambda: shapely.from_wkt(path.read_text().splitlines()), count)


def svg(folder: Path, count: int) -> Job:
    from svgpathtools import svg2paths

    files = sorted(folder.iterdir())[:SAMPLE]
    return _each("svgpathtools", lambda: [svg2paths(file)[0] for file in files], len(files))


def annotations(path: Path, count: int) -> Job:
    def run() -> list[np.ndarray]:
        whole = json.loads(path.read_text())
        items = whole.get("annotations") or whole["shapes"]
        return [np.array(item.get("points") or item["segmentation"]) for item in items]

    return _each("`json` and NumPy", run, count)


def imagej(path: Path, count: int) -> Job:
    from roifile import roiread

    return _each("roifile", lambda: [roi.coordinates() for roi in roiread(path)], count)


def average_precision(scores: np.ndarray, known: np.ndarray) -> Job:
    """A query."""
    from sklearn.metrics import label_ranking_average_precision_score as precision

    same = known[:SAMPLE, None] == known
    return Job(
        lambda: precision(same, scores[:SAMPLE]),
        lambda mean: mean > 0.999,
        len(same),
        "scikit-learn's mean precision",
    )


def eigenvector(affinity: np.ndarray) -> Job:
    from scipy.sparse.linalg import eigsh

    return Job(lambda: eigsh(affinity, 1, tol=1e-12)[0], _finite, 1, "SciPy's `eigsh`")


def assignment(weights: np.ndarray) -> Job:
    from scipy.optimize import linear_sum_assignment

    return Job(lambda: linear_sum_assignment(weights, maximize=True), _finite, 1, "SciPy")
