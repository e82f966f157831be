"""Spectral matching. What it shares with every method is in test_conventions."""

import numpy as np
import pytest
from awkward import AWKWARD, F, blob, polar, posed

import shapeseek as ss
from shapeseek.methods import Spectral

CHOICES = [
    {},
    {"descriptor": "idsc"},
    {"distance": "inner"},
    {"solver": "marginalization"},
    {"assignment": "greedy"},
    {"assignment": "hungarian"},
    {"threshold": 0.15},
    {"max_drift": 1, "sigma": 0.03, "neighbours": 2},
]


def score(a, b, method, **options):
    return float(ss.pairwise([a], [b], method, **options)[0, 0])


@pytest.mark.parametrize("choices", CHOICES, ids=str)
def test_scores_follow_the_reference(choices):
    errors = []
    for seed in range(12):
        method, options = Spectral(points=30 + 3 * seed, **choices), {"rotation": seed % 4 > 0}
        a = blob(seed)
        b = blob(seed + 50) if seed % 2 else a + 0.2 * blob(seed + 50)
        errors.append(
            score(a, b, method, **options) - ss.reference.match(a, b, method, **options).score
        )
    print(choices, np.round(errors, 3))
    assert np.median(np.abs(errors)) < 0.003
    assert np.max(np.abs(errors)) < 0.05


@pytest.mark.parametrize("choices", CHOICES, ids=str)
def test_every_choice_scores_a_copy_one(choices):
    gear = polar(1 + 0.1 * np.cos(np.arange(400) * np.pi / 10))
    for points in gear, *AWKWARD.values():
        copy = posed(points[::-1], 33, 2, mirrored=True)
        assert score(points, copy, Spectral(**choices)) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("method", ["spectral-sc", "spectral-idsc"])
def test_a_noisy_circle_is_like_a_circle(method):
    circle = polar(np.ones(300))
    for noise in 0.003, 0.01:
        assert score(circle, ss.datasets.add_noise(circle, noise, seed=1), method) > 0.85


def test_the_score_is_symmetric():
    shapes = ss.datasets.catalogue(8)
    scores = ss.pairwise(shapes, shapes, "spectral-sc")
    np.testing.assert_array_equal(scores, scores.T)


@pytest.mark.parametrize("assignment", ["ordered", "greedy", "hungarian"])
def test_no_point_is_matched_twice(assignment):
    pairs = ss.match(
        ss.datasets.hand(0), ss.datasets.hand(1), Spectral(assignment=assignment)
    ).pairs
    assert len(np.unique(pairs[:, 0], axis=0)) == len(np.unique(pairs[:, 1], axis=0)) == len(pairs)
    assert len(pairs) > 60


def test_without_candidates_nothing_matches():
    found = ss.match(F, polar(np.ones(50)), Spectral(threshold=0.01))
    assert (found.score, len(found.pairs), found.coverage) == (0, 0, (0, 0))


@pytest.mark.parametrize("descriptor", ["sc", "idsc"])
def test_distances_that_are_not_kept_give_the_same_score(descriptor):
    a, b = ss.datasets.hand(0), ss.datasets.hand(1)
    kept, made = (score(a, b, Spectral(descriptor, points=points)) for points in (256, 257))
    assert kept == pytest.approx(made, abs=0.03)


@pytest.mark.parametrize(
    "options",
    [
        {"descriptor": "das"},
        {"distance": "taxicab"},
        {"neighbours": 0},
        {"neighbours": 6, "points": 4096},
        {"sigma": 0},
        {"threshold": float("nan")},
        {"solver": "power"},
        {"assignment": "best"},
    ],
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(ss.ShapeError, match=next(iter(options))):
        Spectral(**options)
