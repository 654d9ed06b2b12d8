import numpy as np
import pytest

from rsp_core import Game

ROCK_WINS = Game([[1, 1, 1], [0, 0, 0], [0, 0, 0]])


@pytest.mark.parametrize("epsilon", [1e-12, 1e-9, 1e-7, 6e-5, 2**-14, 6.2e-5, 1e-3, 0.01])
def test_the_effective_learning_rate(simulate, epsilon):
    """Where rock always wins, the other moves' weight decays as exp(−εt)."""
    last = simulate(epsilon=epsilon, payoffs=ROCK_WINS, agents=20_000, duration=200).weight[-1]
    rate = -np.log((1 - float(last[0])) / 0.6) / 200
    assert rate == pytest.approx(epsilon, rel=0.005, abs=0)


def test_nothing_moves_without_learning(simulate):
    weight = simulate(epsilon=0).weight
    assert (weight == weight[0]).all()
    np.testing.assert_allclose(weight[0], (0.4, 0.3, 0.3), rtol=1e-14)


def test_nothing_moves_on_a_tie(simulate):
    weight = simulate(payoffs=Game([[1, 1, 1], [1, 1, 1], [0, 0, 0]])).weight
    assert (weight == weight[0]).all()


def test_strategies_are_pure_at_the_fastest_rate(simulate):
    heads = simulate(epsilon=1, agents=16).weight.sel(time=slice(50, None)) * 16
    assert (heads == heads.round()).all()
    assert heads.std("time").min() > 0


@pytest.mark.parametrize("start", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.7, 0, 0.3)])
def test_weights_stay_a_distribution(simulate, start):
    weight = simulate(
        epsilon=[*np.geomspace(1e-9, 1, 28), 0.7, 1 - 1e-9],
        payoffs=[(2, 1, 1), ROCK_WINS, Game(np.eye(3))],
        agents=3,
        duration=2000,
        start=start,
    ).weight
    assert ((weight >= 0) & (weight <= 1)).all()
    np.testing.assert_allclose(weight.sum("move"), 1, rtol=1e-15)
