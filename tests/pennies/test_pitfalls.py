"""Coins yield no findings. Each test first shows that the naive method would find one."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import binom, norm

from rsp_core import pennies
from tests.pennies import coins, twin

PAIRS, TURNS = 300, 300
BIASES = (0.5, 0.5), (0.7, 0.8)


@cache
def matchers(biases):
    trials = coins.pairs_of_coins(biases, PAIRS, TURNS, seed=0)[::2]
    arrays = (trials[k].to_numpy(int).reshape(PAIRS, -1) for k in ("choice", "reward", "opponent"))
    return pennies.analyse(trials, surrogates=199), *arrays


def assert_nominal(hits):
    """A rate of 5% fails this once in a thousand."""
    assert np.sum(hits) <= binom.ppf(0.999, np.size(hits), 0.05)


def assert_calibrated(results, name):
    p = coins.p_values(results, name)
    assert_nominal(p <= 0.05)
    assert 0.4 < p.mean() < 0.6
    assert coins.p_values(results, f"group_{name}", "corrected_p") > 0.05


@pytest.mark.parametrize("biases", BIASES)
def test_choosing_trials_by_a_window_that_holds_them(biases):
    results, choices, *_ = matchers(biases)
    stays = [(a[4:-5] == a[5:-4])[twin.boxcar(a, 10) == 0.5] for a in choices]
    assert np.concatenate(stays).mean() == pytest.approx(4 / 9, abs=0.02)
    assert_calibrated(results, "balanced_wsls")


@pytest.mark.parametrize("biases", BIASES)
def test_a_change_in_p_that_is_made_of_the_same_choice(biases):
    results, choices, rewards, _ = matchers(biases)
    circular = [
        np.corrcoef(r[10:] * (a[10:] - p[:-1]), np.diff(p))[0, 1]
        for a, r in zip(choices, rewards, strict=True)
        for p in [twin.boxcar(a, 10)]
    ]
    assert min(circular) > 0.3
    assert_calibrated(results, "covariance")
    assert_nominal(results.kernel.sel(quantity="p") <= 0.05)


@pytest.mark.parametrize("biases", BIASES)
def test_a_half_as_the_null_of_a_biased_player(biases):
    results, *_ = matchers(biases)
    naive = 2 * np.sqrt(TURNS - 1) * (results.wsls.sel(quantity="observed") - 0.5)
    assert ((abs(naive) > norm.isf(0.025)).mean() > 0.3) == (biases != (0.5, 0.5))
    for name in "wsls", "income_before_switch", "variation_after_win":
        assert_calibrated(results, name)
    for name, where in ("autocorrelation", {"lag": 1}), ("fluctuation", {"length": 30}):
        assert_nominal(results[name].sel(quantity="p", **where) <= 0.05)


@pytest.mark.parametrize("biases", BIASES)
def test_rotation_that_comes_from_smoothing(biases):
    results, *_ = matchers(biases)
    phases = matchers(BIASES[0])[0].phase.sel(length=30).values.reshape(PAIRS, -1)
    turns = [np.ptp(np.unwrap(phase[np.isfinite(phase)])) / (2 * np.pi) for phase in phases]
    assert np.median(turns) > 1
    assert_calibrated(results, "rotation")


def test_an_opponent_that_hunts_the_coin():
    trials = coins.hunted_coins(players=400, sequences=6, turns=20, seed=0)
    choices, rewards = (trials[k].to_numpy(int).reshape(-1, 20) for k in ("choice", "reward"))
    favoured = (choices == rewards)[:, :-1]
    # Against shuffles alone, a coin's choice would seem to follow the last trial.
    excess = ((choices[:, 1:] - choices.mean(axis=1, keepdims=True)) * favoured).sum(axis=1)
    assert excess.mean() / excess.std() * np.sqrt(len(excess)) > 4
    results = pennies.analyse(trials, surrogates=199)
    for name in "wsls", "balanced_wsls", "income_before_switch", "covariance":
        assert_calibrated(results, name)
        assert abs(results[f"group_{name}"].sel(quantity="z")) < 3.3


def test_whole_experiments_after_correction():
    experiments = [
        pennies.analyse(coins.pairs_of_coins((0.5, 0.5), 2, 100, seed), surrogates=99, seed=seed)
        for seed in range(150)
    ]
    for prefix in "", "group_":
        assert_nominal([coins.any_finding(results, prefix) for results in experiments])
