"""Fit the constants with which `whole` fuses its views, and print them for src/methods/whole.rs.

The loss counts triples in which a stranger is nearer to a query than a relative is, at the ranks
that decide each set's measure. Half of MPEG-7's classes are never queries, and Kimia-216 and
`cells` are not used at all, so `whole.py` reports on data that the fit has not seen.
"""

import numpy as np
from _data import labelled
from scipy.optimize import minimize

from shapeseek import _core

# For each set: its weight in the loss, and which relatives and which strangers make triples.
SETS = {
    "mpeg7": (2.0, slice(-12, None), slice(12, 36, 8)),
    "kimia99": (6.0, slice(-4, None), slice(8)),
    "hearts": (1.0, slice(4), slice(4)),
    "otoliths": (0.3, slice(4), slice(4)),
    "fishes": (2.0, slice(4), slice(4)),
}

# Floors, gains and shares of the four views, then the margin's weights. The fit is held near
# these, and above all the floors: low ones make round shapes fussy, which no set here shows.
START = np.log([250, 250, 350, 330] + [4.5, 5.6, 9, 6.3] + [0.04] * 4 + [0.18, 0.11])
STIFFNESS = np.array([0.2] * 4 + [1.0] + [0.1] * 3 + [0.005] * 6)

# How sharply a triple's loss turns from 0 to 1 with the ratio of its two distances.
SHARPNESS = 25


def distance(logs: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """The method's fusion, on evidence of (..., flip, 10)."""
    floors, gains, shares, margin = np.split(np.exp(logs), [4, 8, 12])
    views = gains * evidence[..., :4] / np.hypot(floors, evidence[..., 4:8]) + 1e-6
    nearest = (views**-6).sum(axis=-1) ** (-1 / 6)
    return (nearest + views @ shares + evidence[..., 8:] @ margin).min(axis=-1)


def triples(name: str) -> np.ndarray:
    """Evidence of (triple, relative or stranger, flip, 10)."""
    shapes, labels = labelled(name)
    _, relatives, strangers = SETS[name]
    classes = np.unique(labels)[:: 2 if name == "mpeg7" else 1]
    queries = np.flatnonzero(np.isin(labels, classes))
    evidence = _core.whole_evidence([shapes[i] for i in queries], shapes)
    found = []
    for query, row in zip(queries, evidence.reshape(len(queries), -1, 2, 10), strict=True):
        order = np.argsort(distance(START, row))
        order = order[order != query]
        same = labels[order] == labels[query]
        found += [row[[a, b]] for a in order[same][relatives] for b in order[~same][strangers]]
    return np.array(found)


def fit() -> np.ndarray:
    data = {name: triples(name) for name in SETS}

    def loss(logs: np.ndarray) -> float:
        total = STIFFNESS @ (logs - START) ** 2
        for name, evidence in data.items():
            relative, stranger = distance(logs, evidence).T
            total += SETS[name][0] * np.mean(1 / (1 + (stranger / relative) ** SHARPNESS))
        return total

    return minimize(loss, START, method="L-BFGS-B", options={"maxiter": 25, "eps": 1e-3}).x


if __name__ == "__main__":
    constants = [float(f"{value:.3g}") for value in np.exp(fit())]
    print("FUSION", np.reshape(constants[:12], (3, 4)).T.tolist())
    print("MARGIN", constants[12:])
