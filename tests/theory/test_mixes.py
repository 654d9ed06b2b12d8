"""The theory of mixed memories, against the chain of equations and the simulation."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import rsp_core as rsp
from tests.theory.chain import MixedChain
from tests.theory.test_hopf import mixed_games

GAME = rsp.Game.cyclic(2, 1, 1)
populations = st.dictionaries(
    st.integers(1, 25), st.sampled_from([1, 3, 20]), min_size=2, max_size=3
)


@settings(max_examples=25)
@example(rsp.Game.cyclic(1, 5, 4), {44: 1, 2: 100}, "agents")  # The rare memory's root leads.
@example(rsp.Game.cyclic(7, 2, 3), {6: 3, 24: 1}, "agents")  # Two real roots nearly meet.
@given(mixed_games(), populations, st.sampled_from(["agents", "paper"]))
def test_onset_and_growth_agree_with_the_eigenvalues_of_the_chain(game, population, form):
    found = rsp.hopf(population=population, payoffs=game, form=form, epsilon=[0.01, 0.1, 0.9])
    assume(found.fixed_point.notnull().all())
    chain, weights = MixedChain(game.matrix, population, form), found.fixed_point.values
    assert np.abs(chain.slope(0, chain.rest(weights), 1)).max() < 1e-11
    expected = np.array([chain.leading_root(weights, e) for e in found.epsilon.values])
    np.testing.assert_allclose(found.growth_rate + 1j * found.frequency, expected, rtol=1e-4)
    if found.status == "onset":
        root = chain.leading_root(weights, found.epsilon_c.item())
        assert root == pytest.approx(2j * np.pi / found.period_c.item(), rel=1e-4)
        assert (expected.real[found.epsilon < found.epsilon_c] < 0).all()
    else:
        assert (expected.real < 0).all() == (found.status == "stable for every epsilon")


@pytest.mark.parametrize(
    ("population", "epsilon", "duration", "form"),
    [
        ({10: 3, 40: 2}, 0.05, 600, "agents"),
        ({1: 1, 6: 2, 30: 4}, 0.5, 200, "paper"),
        ({1: 5, 7: 1, 45: 3}, 1e-3, 1500, "agents"),  # Steps far longer than any memory.
    ],
)
def test_mean_field_is_within_its_tolerance_of_the_chain(population, epsilon, duration, form):
    start = 0.5, 0.2, 0.3
    run = {"epsilon": epsilon, "duration": duration, "start": start, "form": form}
    found = rsp.mean_field(population=population, payoffs=GAME, **run)
    expected = MixedChain(GAME.matrix, population, form).solve(epsilon, start, found.time.values)
    np.testing.assert_allclose(found.weight[:, :2], expected, rtol=0, atol=1e-6)


def test_mean_field_matches_many_agents_in_a_game_without_ties():
    run = {"population": {11: 5000, 41: 5000}, "epsilon": 0.03, "payoffs": (1, 1, 1)}
    theory = rsp.measure(rsp.mean_field(**run, duration=6000))
    agents = rsp.measure(rsp.evolve(**run, rho=0, kappa=0, duration=6000))
    assert theory.amplitude == pytest.approx(agents.amplitude.item(), rel=0.02)
    assert theory.period == pytest.approx(agents.period.item(), rel=0.01)


@pytest.mark.parametrize("call", [rsp.hopf, lambda **run: rsp.mean_field(**run, periods=3)])
def test_only_shares_matter_and_a_mix_of_one_is_that_memory(call):
    mixes = [{5: 1, 20: 3}, {5: 25, 20: 75}, {5: 0, 20: 2}]
    found = call(population=mixes, payoffs=GAME, epsilon_m2=8)
    alone = call(memory=20, payoffs=GAME, epsilon_m2=8)
    for name, variable in found.data_vars.items():
        np.testing.assert_array_equal(variable[0], variable[1])
        np.testing.assert_array_equal(variable[2], alone[name])


def test_the_critical_share_of_figure_7():
    found = rsp.critical_share(memory=(10, 100), epsilon=0.01, payoffs=GAME)
    assert found.share == pytest.approx(0.2175, abs=5e-5)
    assert found.period_c == pytest.approx(279.3, abs=0.05)
    swapped = rsp.critical_share(memory=(100, 10), epsilon_m2=100, payoffs=GAME)
    assert swapped.share == pytest.approx(1 - found.share)
    assert "memory 10 " in swapped.share.long_name


def test_the_critical_share_is_where_hopf_finds_that_epsilon():
    games = {"payoffs": [(1, 1, 1), (1.5, 2.5, 1)], "form": "paper"}
    found = rsp.critical_share(memory=(5, 3000), epsilon=[1e-4], **games)
    assert found.share.dims == ("epsilon", "game")
    counts = (1e7 * found.share[0]).round().values
    onset = rsp.hopf(population=[{5: 1e7 - count, 3000: count} for count in counts], **games)
    np.testing.assert_allclose(onset.epsilon_c.values.diagonal(), 1e-4, rtol=1e-5)
    np.testing.assert_allclose(onset.period_c.values.diagonal(), found.period_c[0], rtol=1e-5)


@pytest.mark.parametrize(
    ("payoffs", "epsilon", "status"),
    [
        (GAME, 1e-3, "stable for every share"),
        (GAME, 0.5, "unstable for every share"),
        (rsp.Game(np.eye(3)), 0.01, "unstable for every share"),
        ((1, 1, -1), 0.01, "no fully mixed equilibrium"),
    ],
)
def test_status_says_why_there_is_no_critical_share(payoffs, epsilon, status):
    found = rsp.critical_share(memory=(11, 20), epsilon=epsilon, payoffs=payoffs)
    assert found.status == status
    assert np.isnan([found.share, found.period_c]).all()


def test_epsilon_ratio_uses_the_onset_of_the_mix(evolve):
    run = evolve(population={4: 2, 12: 8}, epsilon=None, epsilon_ratio=0.5)
    onset = rsp.hopf(population=run.mix.item(), payoffs=GAME)
    xr.testing.assert_allclose(run.epsilon.variable, onset.epsilon_c.variable / 2)


@pytest.mark.parametrize(
    ("call", "given", "message"),
    [
        (rsp.hopf, {"memory": 5, "population": {5: 2}}, "cannot be given together with memory"),
        (rsp.hopf, {}, "give one of memory or population"),
        (rsp.hopf, {"population": dict.fromkeys(range(1, 34), 1)}, "33 memory lengths.* is 32"),
        (rsp.mean_field, {"population": {5: 0.5, 9: 0.5}}, "head count of memory 5"),
        (rsp.critical_share, {"memory": 10}, "memory must be two memory lengths"),
        (rsp.critical_share, {"memory": (5, 10, 20)}, "memory must be two memory lengths"),
        (rsp.critical_share, {"memory": (10, 10)}, "lists 10 2 times"),
    ],
)
def test_bad_input_names_its_cause(call, given, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(**given, payoffs=GAME, epsilon=0.01)
