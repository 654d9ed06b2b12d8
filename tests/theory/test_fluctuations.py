from itertools import product

import numpy as np
import pytest
from scipy import signal

import rsp_core as rsp
from rsp_core.theory import step_noise
from tests.theory.chain import Chain

GAME = rsp.Game.cyclic(2, 1, 1)
WEIGHTS = np.array([0.2, 0.3, 0.5])


def steps(memory):
    """One agent's step in rock and scissors, by (move, rocks, scissors)."""
    chain, table = Chain(GAME.matrix, memory), np.zeros((2, memory + 1, memory + 1))
    for move in range(2):
        step = np.where(chain.replies == 3, 0, (chain.replies == move) - WEIGHTS[move])
        table[move, chain.counts[:, 0], chain.counts[:, 1]] = step
    return table


def test_step_covariances_equal_an_enumeration_of_sequences():
    table = steps(4)
    for lag, found in enumerate(step_noise.step_covariances(GAME, 4, WEIGHTS)):
        expected = np.zeros((2, 2))
        for moves in product(range(3), repeat=4 + lag):
            first, last = (
                table[:, seen.count(0), seen.count(1)] for seen in (moves[:4], moves[-4:])
            )
            expected += WEIGHTS[list(moves)].prod() * np.outer(first, last)
        np.testing.assert_allclose(found, expected, atol=1e-14)


def test_windows_and_interpolation_lose_little_at_a_long_memory():
    one_move = np.array([[WEIGHTS[2], WEIGHTS[1]], [WEIGHTS[0], 0]])
    chances = [np.ones((1, 1))]
    for _ in range(200):
        chances.append(signal.convolve2d(chances[-1], one_move))
    expected = steps(200)
    for lag, found in enumerate(step_noise.step_covariances(GAME, 200, WEIGHTS)):
        exact = np.einsum("aij,bij,ij", expected, expected, chances[200 - lag])
        np.testing.assert_allclose(found, exact, atol=1e-5)
        expected = [signal.correlate2d(part, one_move, "valid") for part in expected]


def test_reference_amplitudes():
    symmetric = rsp.fluctuations(memory=[20, 80], epsilon_m2=2, payoffs=(1, 1, 1), agents=500)
    np.testing.assert_allclose(symmetric.amplitude, [0.0077, 0.0040], atol=5e-5)
    tied = rsp.fluctuations(memory=20, epsilon_m2=3.5, payoffs=GAME, agents=[500, 2000])
    np.testing.assert_allclose(tied.amplitude, [0.0113, 0.0113 / 2], atol=5e-5)


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
@pytest.mark.parametrize(("memory", "move"), [(20, "rock"), (21, "paper"), (25, "scissors")])
def test_predictions_match_500_agents(memory, move):
    run = {"memory": memory, "epsilon_ratio": [0.3, 0.5, 0.7], "agents": 500}
    run["payoffs"] = [(1, 1, 1), (2, 1, 1), (1.5, 2.5, 1)]
    runs = rsp.simulate(**run, periods=1500, seed=range(4))
    simulated = rsp.measure(runs, runs.time.max() / 20, move=move).mean("seed")
    predicted = rsp.fluctuations(**run, move=move)
    np.testing.assert_allclose(predicted.amplitude, simulated.amplitude, rtol=0.1)
    np.testing.assert_allclose(predicted.period, simulated.period, rtol=0.05)


def test_a_stable_game_without_a_spectral_peak_has_an_amplitude_and_no_period():
    """Each agent avoids the moves that it has met, so departures relax without turning."""
    run = {"memory": 2, "epsilon": 0.02, "payoffs": rsp.Game(-np.eye(3)), "agents": 100}
    predicted = rsp.fluctuations(**run)
    simulated = rsp.measure(rsp.simulate(**run, duration=100_000), 1000)
    assert predicted.amplitude == pytest.approx(simulated.amplitude.item(), rel=0.05)
    assert predicted.period.isnull()


def test_there_is_no_prediction_from_onset_up_or_without_a_stable_point():
    ratios = [0, 0.99, 1 - 1e-7, 1, 1.01]
    found = rsp.fluctuations(memory=20, epsilon_ratio=ratios, payoffs=GAME, agents=500)
    assert found.amplitude[0] == 0
    assert found.amplitude.notnull().values.tolist() == [1, 1, 0, 0, 0]
    assert found.period.notnull().values.tolist() == [0, 1, 0, 0, 0]
    games = [rsp.Game(np.eye(3)), (1, 1, -1)]
    found = rsp.fluctuations(memory=20, epsilon=1e-3, payoffs=games, agents=500)
    assert found.amplitude.isnull().all()
