import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.optimize import brentq, minimize
from scipy.stats import binom, chi2

from rsp_core import pennies
from tests.pennies import twin

QUICK = {"folds": 0, "intervals": False}
DROP = chi2.ppf(0.95, 1) / 2


def one_player(model, turns=200):
    return pennies.simulate(matcher=model, non_matcher="wsls", pairs=1, turns=turns, seed=3)[::2]


def loss_of(name, trials):
    names, outcomes = pennies.MODELS[name].names, (list(trials.choice), list(trials.reward))
    return lambda x: -sum(twin.log_terms(name, dict(zip(names, x, strict=True)), *outcomes))


def test_a_coin_has_closed_forms():
    trials = one_player("coin:p=0.7")
    choices, found = trials.choice.to_numpy(), pennies.fit(trials, models="coin").squeeze()
    ones, share = choices.sum(), choices.mean()
    height = ones * np.log(share) + (200 - ones) * np.log(1 - share)
    assert found.estimate == pytest.approx(share, abs=1e-5)
    assert found.aic == pytest.approx(2 - 2 * height)
    assert found.bic == pytest.approx(np.log(200) - 2 * height)

    def margin(p):
        return binom.logpmf(ones, 200, p) - binom.logpmf(ones, 200, share) + DROP

    ends = brentq(margin, 0.01, share), brentq(margin, share, 0.99)
    np.testing.assert_allclose([found.low, found.high], ends, atol=1e-4)
    folds = np.arange(200) // 10 % 5
    scores = [binom.logpmf(choices[folds == k], 1, choices[folds != k].mean()) for k in range(5)]
    assert found.held_out == pytest.approx(np.sum(scores), abs=1e-3)


@pytest.mark.parametrize("name", [name for name in pennies.MODELS if name != "memory"])
def test_the_peak_is_as_high_as_scipys_from_the_truth(name):
    trials, parameters = one_player(name), pennies.MODELS[name].parameters
    found, loss = pennies.fit(trials, models=name, **QUICK).squeeze("player"), loss_of(name, trials)
    truth, bounds = [p.default for p in parameters], [p.bounds for p in parameters]
    best = minimize(loss, truth, method="Nelder-Mead", bounds=bounds)
    assert found.log_likelihood.item() == pytest.approx(-loss(found.estimate.values[0]))
    assert found.log_likelihood.item() > -best.fun - 1e-5


def test_memory_tries_every_length():
    trials = one_player("memory:m=7")
    found, loss = pennies.fit(trials, models="memory", folds=0).squeeze(), loss_of("memory", trials)
    lapses = np.linspace(0.05, 0.65, 61)
    grid = -np.array([[loss([m, lapse]) for lapse in lapses] for m in range(1, 13)])
    assert found.estimate[0] == 1 + grid.max(axis=1).argmax() == 7
    inside = lapses[grid.max(axis=0) > grid.max() - DROP]
    np.testing.assert_allclose([found.low[1], found.high[1]], inside[[0, -1]], atol=0.011)


def test_the_profile_falls_by_the_right_amount_at_an_intervals_ends():
    trials = one_player("one_trial")
    found = pennies.fit(trials, models="one_trial", folds=0).squeeze()
    loss = loss_of("one_trial", trials)
    for n in found.low[2].item(), found.high[2].item():
        rest = minimize(lambda x, n=n: loss([*x, n]), found.estimate[:2], method="Nelder-Mead")
        assert found.log_likelihood + rest.fun == pytest.approx(DROP, abs=0.01)


@pytest.mark.parametrize("name", ["coin", "wsls", "memory", "rescorla_wagner", "one_trial"])
def test_models_and_parameters_are_recovered(name):
    fits = pennies.fit(pennies.simulate(matcher=name, non_matcher=name, pairs=4), starts=8, folds=0)
    assert pennies.comparison(fits).set_index("model").bic.idxmin() == name
    covered = [
        (own.low <= p.default) & (p.default <= own.high)
        for p in pennies.MODELS[name].parameters
        for own in [fits.sel(model=name, parameter=p.name)]
    ]
    assert np.sum(covered) >= binom.ppf(0.001, np.size(covered), 0.95)


def test_eta_and_n_are_confounded_only_where_wsls_accumulates():
    def correlations(name):
        """From each player's information, and across the players' estimates."""
        model = f"{name}:eta=0.1,lambda=0,n=0.05"
        trials = pennies.simulate(matcher=model, non_matcher=model, pairs=60)
        fits = pennies.fit(trials, models=name, starts=12, **QUICK).squeeze()
        across = np.corrcoef(fits.estimate.sel(parameter=["eta", "n"]).T)[0, 1]
        return np.array([fits.eta_n_correlation.median(), across])

    assert (correlations("accumulating") < -0.8).all()
    assert (abs(correlations("one_trial")) < 0.3).all()


def test_held_out_trials_do_not_flatter_rich_models():
    coins = pennies.simulate(matcher="coin", non_matcher="coin", pairs=10, turns=200)
    fits = pennies.fit(coins, models=["rescorla_wagner", "accumulating"], starts=6, intervals=False)
    assert (fits.log_likelihood > -200 * np.log(2)).all()
    assert (fits.held_out.mean("player") < -200 * np.log(2)).all()


def test_conditions_are_fitted_apart_on_any_number_of_threads():
    trials = pennies.simulate(pairs=2, turns=60)
    trials["condition"] = np.where(trials.trial > 30, "late", "early")
    options = {"models": ["wsls", "trace"], "starts": 4}
    fits = pennies.fit(trials, workers=1, **options)
    xr.testing.assert_identical(fits, pennies.fit(trials, workers=3, **options))
    late = pennies.fit(trials[trials.trial > 30], **options)
    xr.testing.assert_identical(fits.sel(condition=["late"]), late)


@pytest.mark.parametrize("choices", [[1], [0, 1], [1] * 50, [0, 1] * 25])
def test_degenerate_players_have_finite_fits(choices):
    fits = pennies.fit(pd.DataFrame({"choice": choices, "reward": 1}), starts=6)
    assert np.isfinite(fits[["log_likelihood", "bic", "held_out"]].to_dataarray()).all()
    assert not ((fits.low > fits.estimate) | (fits.high < fits.estimate)).any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "at least 2"),
        ({"models": ["coin", "Coin"]}, "2 times"),
        ({"starts": 0}, "st"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        pennies.fit(one_player("coin"), **options)
