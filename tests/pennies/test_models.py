import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime

from rsp_core import pennies
from rsp_core.kernel.loader import compiled
from rsp_core.pennies.models import find_agent
from tests.pennies import twin


def defaults(name):
    return {parameter.name: parameter.default for parameter in pennies.MODELS[name].parameters}


def one_player(name, turns=300):
    return pennies.simulate(matcher=name, non_matcher="wsls", pairs=1, turns=turns)[::2]


@pytest.mark.parametrize(("decay", "expected"), [(0, -4.497856), (0.5, -4.250672)])
def test_the_worked_example(decay, expected):
    trials = pd.DataFrame({"choice": [1, 1, 0, 1, 0, 0], "reward": [1, 0, 0, 1, 1, 0]})
    found = pennies.log_likelihood(trials, f"accumulating:eta=0.5,n=0.2,lambda={decay}")
    assert found.item() == pytest.approx(expected, abs=5e-7)


@pytest.mark.parametrize("name", pennies.MODELS)
def test_likelihoods_follow_the_definitions_and_restart_at_a_break(name):
    trials = one_player("clipped")
    trials = trials[trials.trial != 200]
    parts = trials[trials.trial < 200], trials[trials.trial > 200]
    terms = [twin.log_terms(name, defaults(name), list(p.choice), list(p.reward)) for p in parts]
    assert pennies.log_likelihood(trials, name).item() == pytest.approx(sum(map(sum, terms)))


@pytest.mark.parametrize("name", pennies.MODELS)
def test_simulated_choices_follow_the_definitions(name):
    trials = one_player(name)
    chances = twin.chances_of_one(name, defaults(name), list(trials.choice), list(trials.reward))
    luck = np.random.default_rng([0, 0]).random((300, 3))[:, 0]
    assert (trials.choice == (luck < list(chances))).all()


@pytest.mark.parametrize("name", pennies.MODELS)
def test_gradients_match_differences(name):
    trials, model = one_player(name), pennies.MODELS[name]
    arrays = [trials[key].to_numpy(np.int8, copy=True) for key in ("choice", "reward")]
    bounds = [parameter.bounds for parameter in model.parameters]
    likelihood = compiled("_learning").Likelihood(
        model.rule, bounds, *arrays, np.arange(300, dtype=np.int32), np.ones(300, np.int8)
    )
    x = np.array(list(defaults(name).values()), float)
    differences = approx_fprime(x, lambda y: likelihood.at(y)[0], 1e-8)
    np.testing.assert_allclose(likelihood.at(x)[1], differences, rtol=1e-3, atol=1e-3)


def test_hopeless_parameters_keep_their_exact_likelihood():
    # Always 1 and always lost: q falls by 5 a trial, far beyond what exp can hold.
    trials = pd.DataFrame({"choice": np.ones(400, int), "reward": 0})
    found = pennies.log_likelihood(trials, "accumulating:eta=0,n=5").item()
    assert found == pytest.approx(-np.logaddexp(0, 5.0 * np.arange(400)).sum())
    assert pennies.log_likelihood(trials, "coin:p=0").item() == -np.inf


def test_the_matcher_wins_with_the_chances_given():
    games = pennies.simulate(matcher="coin", non_matcher="coin", win_if_equal=0.9, pairs=40)
    matcher, other = games[::2], games[1::2]
    shares = matcher.reward.groupby(matcher.choice == matcher.opponent).mean()
    np.testing.assert_allclose(shares, [0.25, 0.9], atol=0.013)  # Three standard errors.
    assert (matcher.reward.to_numpy() + other.reward == 1).all()
    assert (matcher.opponent.to_numpy() == other.choice).all()


def test_different_simulations_have_different_players():
    changes = {}, {"seed": 1}, {"matcher": "coin"}
    games = pd.concat(pennies.simulate(pairs=2, turns=5, **each) for each in changes)
    assert games.player.nunique() == 12


def test_an_agent_reads_back_from_its_text():
    agent = find_agent("it", {"model": "Rescorla-Wagner", "alpha": 1 / 3})
    assert find_agent("it", str(agent)) == agent


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"matcher": "q_learning"}, "one of coin, wsls"),
        ({"matcher": "memory:m=2.5"}, "m must be a whole number from 1 to 100"),
        ({"matcher": "coin:q=1"}, "no parameter 'q'; it has p"),
        ({"matcher": "coin:p=0.1,p=0.2"}, "twice"),
        ({"non_matcher": "coin:p=nan"}, r"p must be a number in \[0, 1\]"),
        ({"win_if_equal": 75}, "win_if_equal must be"),
        ({"win_if_equal": 0.1}, "swap the roles"),
        ({"pairs": 10**6}, "from 1 to 10,000"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        pennies.simulate(**options)
