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
    for seed in range(9):
        method, rotation = Spectral(points=20 + 3 * seed, **choices), seed % 4 > 0
        a = blob(seed)
        b = blob(seed + 50) if seed % 2 else a + 0.2 * blob(seed + 50)
        expected = ss.reference.match(a, b, method, rotation=rotation).score
        errors.append(abs(score(a, b, method, rotation=rotation) - expected))
    # The same assignment gives the same score. A near tie may go either way, and greedy has many.
    assert np.quantile(errors, 0.25 if method.assignment == "greedy" else 0.5) < 0.001
    assert max(errors) < 0.1


@pytest.mark.parametrize("choices", CHOICES, ids=str)
def test_every_choice_scores_a_copy_one(choices):
    gear = polar(1 + 0.1 * np.cos(np.arange(400) * np.pi / 10))
    for points in gear, *AWKWARD.values():
        copy = posed(points[::-1], 33, 2, mirrored=True)
        assert score(points, copy, Spectral(**choices)) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("method", ["spectral-sc", "spectral-idsc"])
def test_a_noisy_circle_is_more_like_a_circle_than_an_ellipse_is(method):
    circle = ss.Shape(polar(np.ones(300)))
    noisy, ellipse = ss.datasets.add_noise(circle, seed=1), circle.points * [1.5, 1]
    assert score(circle, noisy, method) > max(0.6, score(circle, ellipse, method))


@pytest.mark.parametrize(("descriptor", "least"), [("sc", 0.93), ("idsc", 0.8)])
def test_a_noisy_copy_scores_high_at_many_points(descriptor, least):
    hand = ss.datasets.hand(0)
    assert score(hand, ss.datasets.add_noise(hand), Spectral(descriptor, points=1000)) > least


def test_an_evened_assignment_follows_the_reference_and_matches_no_point_twice():
    a, b, method = blob(3), blob(3) + 0.2 * blob(53), Spectral(points=230, neighbours=2)
    found = ss.match(a, b, method, mirror=False)
    expected = ss.reference.match(a, b, method, mirror=False).score
    assert found.score == pytest.approx(expected, abs=0.01)
    assert all(len(np.unique(found.pairs[:, k], axis=0)) == len(found.pairs) for k in (0, 1))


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
        {"neighbours": 6, "points": 2048},
        {"sigma": 0},
        {"threshold": float("nan")},
        {"solver": "power"},
        {"assignment": "best"},
    ],
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(ss.ShapeError, match=next(iter(options))):
        Spectral(**options)
