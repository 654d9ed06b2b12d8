from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.stats import binomtest

from rsp_core import pennies
from tests.pennies import coins, twin

COUNTS = "wins_followed", "stay_after_win", "losses_followed", "stay_after_loss"


@pytest.fixture(scope="module")
def game():
    """Longer than the kernel's ring and than its stretches in single precision."""
    return pennies.simulate(matcher="rescorla_wagner", non_matcher="mixture", pairs=1, turns=1200)


def test_every_statistic_follows_its_definition(game):
    found = pennies.analyse(game, surrogates=99).isel(player=1).sel(quantity="observed")
    own = (game[key][1::2].to_numpy(int) for key in ("choice", "reward", "opponent"))
    for name, expected in twin.statistics(*own).items():
        np.testing.assert_allclose(found[name], expected, rtol=1e-4, atol=1e-6, err_msg=name)


def test_policy_and_phase(game):
    found = pennies.analyse(game, surrogates=99).sel(length=30)
    matcher, other = (twin.boxcar(game.choice[side::2], 30) - 0.5 for side in (0, 1))
    np.testing.assert_allclose(found.policy[29:1200], matcher + 0.5, atol=1e-6)
    assert found.policy[:29].isnull().all()
    phase = np.where((matcher == 0) & (other == 0), np.nan, np.arctan2(matcher, other))
    for start in 0, 1200:
        np.testing.assert_allclose(found.phase[start + 29 : start + 1200], phase, atol=1e-5)


def test_counts_skip_breaks_and_missed_trials():
    trials = pd.DataFrame(
        {
            "sequence": list("aaaaaaabb"),
            "trial": [1, 2, 3, 4, 5, 8, 9, 1, 2],
            "choice": [1, 1, None, 1, 0, 0, 0, 0, 1],
            "reward": [1, 1, None, 0, 1, 0, 1, 1, 1],
        }
    )
    row = pennies.summary(pennies.analyse(trials)).iloc[0]
    assert row[["trials", "missed", *COUNTS]].tolist() == [8, 3, 2, 1, 2, 1]


def test_p_matches_every_order_of_a_short_sequence():
    choices = np.array([1, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0])

    def lag_one(a):
        return (a - a.mean())[1:] @ (a - a.mean())[:-1] / (11 * a.var())

    every = np.array([lag_one(np.isin(range(12), c)) for c in combinations(range(12), 5)])
    exact = np.mean(abs(every - every.mean()) >= abs(lag_one(choices) - every.mean()) - 1e-9)
    results = pennies.analyse(pd.DataFrame({"choice": choices, "reward": 1}), surrogates=19_999)
    _, chance, spread, _, p, _ = results.autocorrelation.sel(lag=1).squeeze().values
    np.testing.assert_allclose([chance, spread, p], [every.mean(), every.std(), exact], atol=0.008)
    assert results.bias.sel(quantity="p") == pytest.approx(binomtest(5, 12).pvalue)


def test_learners_are_found_in_the_right_direction():
    wsls = pennies.analyse(pennies.simulate(matcher="wsls", non_matcher="coin", pairs=5))
    for name, sign in {"wsls": 1, "income_before_switch": -1, "variation_after_win": -1}.items():
        assert (sign * wsls[name].sel(quantity="z")[::2] > 5).all()
        assert (coins.p_values(wsls, name, "corrected_p") <= 0.05).values.tolist() == [1, 0] * 5
    chasers = pennies.analyse(pennies.simulate(matcher="memory", non_matcher="memory", pairs=5))
    for name in "group_rotation", "group_covariance", "group_kernel":
        assert (chasers[name].sel(quantity="z").values.flat[0]) > 5


def test_the_kernel_of_a_trace_lasts_and_that_of_wsls_does_not():
    def kernel(model):
        results = pennies.analyse(pennies.simulate(matcher=model, non_matcher=model, pairs=50))
        return results.group_kernel.sel(quantity="z").values

    assert (kernel("trace")[:5] > 3).all()
    assert kernel("wsls")[0] > 10 * abs(kernel("wsls")[5:]).max()


def test_a_habit_alone_is_not_taken_for_learning_from_outcomes():
    results = pennies.analyse(
        pennies.simulate(matcher="wsls:win_stay=0.3,lose_switch=0.7", non_matcher="coin")[::2]
    )
    assert results.group_autocorrelation.sel(lag=1, quantity="corrected_p") <= 0.05
    assert abs(results.group_variation_after_win.sel(quantity="z")) < 3


def test_a_game_seen_from_both_sides_rotates_once(game):
    results = pennies.analyse(game)
    np.testing.assert_allclose(results.rotation[0, :, 0], results.rotation[1, :, 0], rtol=1e-4)
    np.testing.assert_allclose(results.group_rotation[:, :5], results.rotation[0, :, :5])


@pytest.mark.parametrize("role", [None, "non-matcher"])
def test_outcomes_tell_a_role_that_is_absent_or_wrong(game, role):
    expected = pennies.analyse(game[::2], surrogates=99).rotation
    found = pennies.analyse(game[::2].drop(columns="role"), role=role, surrogates=99).rotation
    xr.testing.assert_equal(found, expected)


def test_conditions_add_up_and_blocks_that_take_turns_miss_nothing():
    trials = pennies.simulate(pairs=2, turns=80)
    trials["condition"] = np.where((trials.trial - 1) // 20 % 2, "B", "A")
    results = pennies.analyse(trials[trials.trial != 5], surrogates=99)
    assert results.condition.values.tolist() == ["all conditions", "A", "B"]
    assert results.missed.values.tolist() == [[1, 1, 0]] * 4
    for name in "trials", *COUNTS:
        assert (results[name][:, 0] == results[name][:, 1:].sum("condition")).all()
        assert (results[f"group_{name}"] == results[name].sum("player")).all()
    assert len(pennies.summary(results)) == 4
    assert len(pennies.summary(results, conditions=True)) == 8


def test_people_are_not_pooled_with_models_unawares():
    trials = pennies.simulate(pairs=1, turns=20)
    trials.loc[::2, "simulated_model"] = None
    results = pennies.analyse(trials, surrogates=99)
    assert results.trials.sel(condition=["not simulated", "simulated"]).values.tolist() == [
        [20, 0],
        [0, 20],
    ]


def test_threads_change_nothing(game, monkeypatch):
    monkeypatch.setattr("rsp_core.pennies.surrogates._NUMBERS_AT_ONCE", 2**15)
    one, three = (pennies.analyse(game, surrogates=100, workers=n) for n in (1, 3))
    xr.testing.assert_identical(one, three)
    assert all("long_name" in variable.attrs for variable in one.variables.values())


@pytest.mark.parametrize(
    ("column", "values", "message"),
    [
        ("condition", range(30), "30 conditions; the limit is 20"),
        ("condition", "all conditions", "rename it"),
        ("trial", range(0, 300, 10), "no trial follows another"),
    ],
)
def test_unusable_designs_are_refused(column, values, message):
    with pytest.raises(ValueError, match=message):
        pennies.analyse(pd.DataFrame({"choice": [0, 1] * 15, "reward": 1, column: values}))
