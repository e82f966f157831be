import pickle

import numpy as np
import pytest
import scipy.stats
from awkward import F, blob

import shapeseek as ss

SCORES = np.random.default_rng(0).gumbel(6.0, 0.8, 4000)


def test_maximum_likelihood_agrees_with_scipy():
    fit = ss.stats.fit_gumbel(SCORES[:200])
    assert (fit.location, fit.scale) == pytest.approx(scipy.stats.gumbel_r.fit(SCORES[:200]))
    assert fit.p_value(9.0) == pytest.approx(scipy.stats.gumbel_r.sf(9, fit.location, fit.scale))


def test_a_censored_fit_agrees_with_scipy():
    kept = np.sort(SCORES[:200])[:160]
    expected = scipy.stats.gumbel_r.fit(scipy.stats.CensoredData(kept, right=[kept[-1]] * 40))
    fit = ss.stats.fit_gumbel(SCORES[:200], censor=0.2)
    assert (fit.location, fit.scale) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("method", ["regression", "likelihood"])
def test_k_and_lambda_are_recovered(method):
    fit = ss.stats.fit_karlin_altschul(SCORES, 100, 200, method=method)
    assert fit.lambda_ == pytest.approx(1 / 0.8, rel=0.04)
    assert np.log(fit.K * 100 * 200) == pytest.approx(6 / 0.8, rel=0.04)
    paper = fit.K * 50 * 70 * np.exp(-fit.lambda_ * 7)
    assert fit.gumbel(50, 70).expected(7) == pytest.approx(paper)


@pytest.mark.parametrize("method", ["regression", "likelihood"])
def test_censoring_keeps_relatives_out_of_the_fit(method):
    fit = ss.stats.fit_gumbel([*SCORES, *[50.0] * 100], method=method, censor=0.1)
    assert fit.scale == pytest.approx(0.8, rel=0.1)


@pytest.mark.parametrize("scores", [[0.5] * 50, [0.0] * 49 + [1.0], [0.0] + [1.0] * 200, [0, 0, 1]])
def test_degenerate_scores_give_a_usable_fit(scores):
    fit = ss.stats.fit_gumbel(scores, censor=0.1)
    assert fit.scale > 0
    assert 0.2 < fit.p_value(np.median(scores)) <= 1


@pytest.mark.parametrize("scores", [[], [1, 2], [1, 2, np.nan]])
def test_too_few_scores_are_refused(scores):
    with pytest.raises(ss.ShapeError, match="3 or more"):
        ss.stats.fit_gumbel(scores)


def test_each_result_says_which_background_it_used():
    shapes = [blob(seed) for seed in range(50)]
    assert ss.match(F, F).background == "decoys"
    assert ss.Index(shapes[:49]).search(F)[0].background == "decoys"
    assert ss.Index(shapes).search(F)[0].background == "index"
    assert ss.Index(shapes).search(F, background=shapes[:20])[0].background == "given"
    with pytest.raises(ss.ShapeError, match="background has 3 shapes"):
        ss.match(F, F, background=shapes[:3])


def test_a_background_of_look_alikes_makes_a_match_less_significant():
    hands = [ss.datasets.hand(seed) for seed in range(30)]
    assert ss.match(*hands[:2]).p_value < 0.01 < ss.match(*hands[:2], background=hands[2:]).p_value


def test_p_values_of_unrelated_shapes_are_calibrated(method):
    index = ss.Index([blob(seed) for seed in range(60)])
    found = [one for seed in range(100, 112) for one in index.search(blob(seed), 60, method)]
    assert np.mean([one.p_value < 0.01 for one in found]) <= 0.025
    assert 0.3 < np.mean([one.p_value < 0.5 for one in found]) < 0.7
    assert all(one.e_value == pytest.approx(60 * one.p_value) for one in found)


def test_a_copy_is_significant_even_among_look_alikes(method):
    family = [ss.datasets.bend(ss.Shape(blob(5)), 0.1, seed=seed) for seed in range(60)]
    assert ss.Index(family).search(family[0], 1, method)[0].e_value < 0.05


def test_a_score_that_every_stranger_reaches_is_certain():
    assert ss.match(F, F, background=[F] * 20).p_value == pytest.approx(1)


@pytest.mark.parametrize("method", ["whole", "smith-waterman", "dp-sc"])
def test_a_stranger_of_the_right_size_is_not_significant(method):
    shapes = [blob(seed) * 1.1**seed for seed in range(60)]
    index, queries = ss.Index(shapes), [blob(100 + seed) * 1.1**seed for seed in range(0, 60, 5)]
    for background in None, shapes:
        found = index.search_many(queries, 60, method, scale=False, background=background)
        assert np.mean([one.p_value < 0.01 for hits in found for one in hits]) <= 0.02
    assert index.search(shapes[30], 1, method, scale=False)[0].e_value < 1


@pytest.mark.parametrize("count", [20, 400])
def test_a_p_value_is_the_same_whenever_it_is_read(count):
    index, query = ss.Index(ss.datasets.decoys(count)), ss.datasets.key(1)
    now, later, sent = (index.search(query, 3, "smith-waterman") for _ in range(3))
    expected = [(one.p_value, one.e_value, one.background) for one in now]
    index.remove(index.ids[1:])
    for found in later, pickle.loads(pickle.dumps(sent)):
        assert [(one.p_value, one.e_value, one.background) for one in found] == expected


def test_the_background_is_scored_once_and_only_on_demand(monkeypatch):
    fits, fit = [], ss.stats.fit_gumbel
    monkeypatch.setattr(
        "shapeseek._background.fit_gumbel", lambda *a, **k: fits.append(1) or fit(*a, **k)
    )
    found = ss.Index(ss.datasets.decoys(9)).search(F)
    assert (len(found), fits) == (9, [])
    assert found[0].p_value < found[-1].p_value
    assert fits == [1]
