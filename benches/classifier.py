"""`ShapeClassifier`: cross-validation on Kimia-216, and "none of these" on MPEG-7."""

import _sections
import numpy as np
from _data import labelled
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from shapeseek.sklearn import ShapeClassifier, ShapeEmbedder

MAX_E = 0.05
UNSEEN_CLASSES, TRAINING_SHAPES = 20, 15


def cross_validation() -> None:
    shapes, classes = labelled("kimia216")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for name, model in (
        ("ShapeClassifier", ShapeClassifier()),
        ("ShapeEmbedder and SVC", make_pipeline(ShapeEmbedder(), SVC())),
    ):
        accuracy = cross_val_score(model, shapes, classes, cv=folds).mean()
        print(f"Kimia-216, 5 folds, {name}: {accuracy:.1%}")


def none_of_these() -> None:
    shapes, classes = labelled("mpeg7")
    names = np.random.default_rng(0).permutation(np.unique(classes))
    rows = [np.flatnonzero(classes == name) for name in names]
    unseen = [shapes[row] for of_class in rows[:UNSEEN_CLASSES] for row in of_class[:5]]
    for count in (2, 10, 50):
        known = np.array(rows[UNSEEN_CLASSES:][:count])
        train, test = known[:, :TRAINING_SHAPES].ravel(), known[:, TRAINING_SHAPES:].ravel()
        model = ShapeClassifier(max_e=MAX_E).fit([shapes[row] for row in train], classes[train])
        right = model.score([shapes[row] for row in test], classes[test])
        refused = np.mean(model.predict(unseen) == "unknown")
        print(
            f"MPEG-7, {count} classes, max_e={MAX_E}: {right:.0%} of {len(test)} members named, "
            f"{refused:.0%} of {len(unseen)} strangers refused"
        )


if __name__ == "__main__":
    _sections.run(__doc__, cross_validation, none_of_these)
