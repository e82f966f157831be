import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

import shapeseek as ss
from shapeseek.sklearn import ShapeClassifier, ShapeEmbedder

SHAPES = ss.datasets.catalogue(30)
KINDS = [shape.meta["kind"] for shape in SHAPES]


def test_cross_validation_and_grid_search():
    assert cross_val_score(ShapeClassifier(), SHAPES, KINDS, cv=2).mean() > 0.9
    model = make_pipeline(FunctionTransformer(list), ShapeClassifier())
    grid = {
        "shapeclassifier__n_neighbors": [3],
        "shapeclassifier__method": [ss.methods.SmithWaterman(points=8), "auto"],
    }
    search = GridSearchCV(model, grid, cv=2, scoring="roc_auc_ovr", error_score="raise")
    assert search.fit(SHAPES, KINDS).best_params_["shapeclassifier__method"] == "auto"


def test_the_embedder_feeds_other_estimators():
    search = GridSearchCV(make_pipeline(ShapeEmbedder(), SVC()), {"svc__C": [1, 10]}, cv=2)
    fitted = pickle.loads(pickle.dumps(search.fit(SHAPES, KINDS)))
    assert fitted.best_score_ > 0.9
    assert fitted.predict([ss.datasets.key(99)]).tolist() == ["key"]
    assert np.array_equal(make_pipeline(ShapeEmbedder()).transform(SHAPES), ss.embed(SHAPES))


@pytest.mark.parametrize("column", ["outline", ["outline"]])
def test_the_embedder_takes_a_column_of_a_data_frame(column):
    frame = pd.DataFrame({"outline": SHAPES, "weight": 1.0}, index=range(100, 130))
    both = make_column_transformer((ShapeEmbedder(), column), remainder="passthrough")
    table = both.set_output(transform="pandas").fit_transform(frame)
    assert np.array_equal(table.iloc[:, :-1], ss.embed(SHAPES))
    assert table.index.equals(frame.index)


def test_samples_come_in_any_form(examples):
    points = np.stack([shape.points[:: len(shape.points) // 100][:100] for shape in SHAPES[:5]])
    paths = [f"shapes/{shape.id}.png" for shape in SHAPES[:5]]
    model = ShapeClassifier().fit(SHAPES, KINDS)
    for samples in (points, paths, np.array(paths), pd.Series(SHAPES[:5]), iter(SHAPES[:5])):
        assert model.predict(samples).tolist() == KINDS[:5]
    assert model.predict("shapes/key-01*").tolist() == ["key"] * 2
    assert model.predict(SHAPES[0]).tolist() == ["hand"]
    assert model.predict([]).tolist() == []


def test_a_shape_may_come_twice():
    model = ShapeClassifier().fit([SHAPES[0], SHAPES[0], SHAPES[1]], [7, 7, 9])
    assert model.predict(SHAPES[5:7]).tolist() == [7, 9]
    assert model.search(SHAPES[1:2])[0][0].id == "2"


def test_votes_are_weighted_by_score():
    model = ShapeClassifier(2).fit(SHAPES[:2], ["hand", "tool"])
    scores = ss.pairwise(SHAPES[5], SHAPES[:2])
    assert model.predict_proba([SHAPES[5]]) == pytest.approx(scores / scores.sum())


@pytest.mark.parametrize("count", [3, 30])
def test_none_of_these(count):
    known = [draw(seed) for draw in (ss.datasets.hand, ss.datasets.key) for seed in range(count)]
    queries = [ss.datasets.hand(99), ss.datasets.key(99), ss.datasets.fish(99)]
    for labels, unknown, expected in (
        (["a", "b"], None, ["a", "b", "unknown"]),
        ([0, 1], None, [0, 1, -1]),
        ([0, 1], "other", [0, 1, "other"]),
    ):
        model = ShapeClassifier(max_e=0.05, unknown=unknown).fit(known, np.repeat(labels, count))
        assert model.predict(queries).tolist() == expected


def test_a_fitted_model_pickles_and_clones():
    model = ShapeClassifier(3, method="smith-waterman").fit(SHAPES[:10], KINDS[:10])
    expected = model.predict_proba(SHAPES[10:15])
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(SHAPES[10:15]), expected)
    with pytest.raises(NotFittedError):
        clone(model).predict(SHAPES)


@pytest.mark.parametrize(
    ("model", "samples", "labels", "message"),
    [
        (ShapeClassifier(0), SHAPES, KINDS, "n_neighbors"),
        (ShapeClassifier(method="best"), SHAPES, KINDS, "one of auto"),
        (ShapeClassifier(), SHAPES, KINDS[1:], "29 labels for 30 shapes"),
        (ShapeClassifier(), [SHAPES[:2], SHAPES[2]], [0, 1], "2 samples but gives 3 shapes"),
        (ShapeClassifier(), np.eye(30), KINDS, "table of numbers"),
        (ShapeClassifier(max_e=1, unknown="key"), SHAPES, KINDS, "one of the classes"),
    ],
)
def test_mistakes_are_named(model, samples, labels, message):
    with pytest.raises(ss.ShapeError, match=message):
        model.fit(samples, labels)


def test_kimia_216(data):
    with (data / "kimia216" / "labels.csv").open() as file:
        classes = {row["file"]: row["class"] for row in csv.DictReader(file)}
    shapes = ss.read(data / "kimia216" / "shapes")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(ShapeClassifier(), shapes, [classes[s.id] for s in shapes], cv=folds)
    assert scores.mean() >= 0.98
