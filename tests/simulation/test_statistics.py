"""The simulation against answers that share none of its code."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import rsp_core as rsp


def event_by_event(matrix, memories, epsilon, times, start, seed, rho=0, kappa=0):
    """The model as the paper tells it, with a clock for every pairing.

    A sample holds the mean weights, the mean score and the mean length of a memory.
    """
    dice, agents = random.Random(seed), len(memories)
    strategies, scores = [list(start) for _ in range(agents)], [0] * agents
    seen = [dice.choices(range(3), start, k=memory) for memory in memories]
    clock, means = dice.expovariate(agents / 2), []
    for time in times:
        while clock < time:
            pair = dice.sample(range(agents), 2)
            moves = [dice.choices(range(3), strategies[i])[0] for i in pair]
            for i, own, move in zip(pair, moves, reversed(moves), strict=True):
                scores[i] += rho * (matrix[own][move] - scores[i])
                seen[i] = [*seen[i][1:], move]
                earned = [sum(row[other] for other in seen[i]) for row in matrix]
                if earned.count(max(earned)) == 1:
                    strategies[i] = [
                        (1 - epsilon) * weight + epsilon * (value == max(earned))
                        for weight, value in zip(strategies[i], earned, strict=True)
                    ]
            low, high = sorted(pair, key=scores.__getitem__)
            if scores[low] < scores[high] and dice.random() < kappa:
                strategies[low], seen[low] = strategies[high], seen[high]
                scores[low] = scores[high] = (scores[low] + scores[high]) / 2
            clock += dice.expovariate(agents / 2)
        means.append(
            [*np.mean(strategies, axis=0), sum(scores) / agents, sum(map(len, seen)) / agents]
        )
    return means


def assert_same_distributions(ours, theirs):
    # Rounded, so that values that the model repeats exactly compare as equal.
    test = stats.ks_2samp(np.round(ours, 5), np.round(theirs, 5), axis=0, method="asymp")
    assert test.pvalue.min() > 0.01 / test.pvalue.size


def test_selection_matches_an_event_by_event_simulation():
    matrix, start = [[1, 3, -1], [0, 0, 2], [2, -2, 1]], (0.6, 0.3, 0.1)
    times, seeds, rates = [3, 6, 12], range(4000), {"rho": 0.25, "kappa": 0.3}
    memories = [1, 1, 1, 3, 3, 8]
    theirs = [event_by_event(matrix, memories, 0.2, times, start, s, **rates) for s in seeds]
    runs = rsp.evolve(
        population=Counter(memories),
        epsilon=0.2,
        payoffs=rsp.Game(matrix),
        **rates,
        duration=12,
        interval=3,
        start=start,
        seed=seeds,
    ).sel(time=times)
    means = [(runs.headcount * each).sum("memory") / 6 for each in (runs.score, runs.memory)]
    assert_same_distributions(np.dstack([runs.weight, *means]), theirs)


@pytest.mark.parametrize(
    ("matrix", "agents"),
    [([[0, 2, -1], [-2, 0, 1], [1, -1, 0]], 6), ([[1, 3, -1], [0, 0, 2], [2, -2, 1]], 2)],
)
def test_distributions_match_an_event_by_event_simulation(matrix, agents):
    start, times, seeds = (0.6, 0.3, 0.1), [3, 6, 12, 24], range(6000)
    theirs = np.array([event_by_event(matrix, [4] * agents, 0.2, times, start, s) for s in seeds])
    ours = rsp.simulate(
        memory=4,
        epsilon=0.2,
        payoffs=rsp.Game(matrix),
        agents=agents,
        duration=24,
        interval=3,
        start=start,
        seed=seeds,
    ).weight.sel(time=times)
    assert_same_distributions(ours.values, theirs[..., :3])


@pytest.mark.parametrize(
    ("payoffs", "memory", "epsilon_m2", "agents", "amplitude", "period"),
    [
        ((2, 1, 1), 100, 10, 100, 0.080, 1380),
        ((1, 1, 1), 20, 10, 500, 0.183, 122.4),
        ((1, 1, 1), 80, 6, 500, 0.063, 1270),
        ((1.5, 2.5, 1), 20, 10, 500, 0.165, 130.3),
        ((2, 1, 1), 80, 10, 500, 0.090, 991),
        ((1, 1, 1), 20, 6, 10_000, 0.1086, 159.3),
    ],
)
@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
def test_reference_values(payoffs, memory, epsilon_m2, agents, amplitude, period):
    """Each reference is one run of another program, noisy by a few percent and by 1%."""
    runs = rsp.simulate(
        memory=memory,
        epsilon_m2=epsilon_m2,
        payoffs=payoffs,
        agents=agents,
        periods=60,
        seed=range(4),
    )
    found = rsp.measure(runs).mean("seed")
    assert float(found.amplitude) == pytest.approx(amplitude, rel=0.03)
    assert float(found.period) == pytest.approx(period, rel=0.01)


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
def test_noise_driven_cycles_match_the_theory_of_fluctuations():
    runs = rsp.simulate(
        memory=20, epsilon_m2=2, payoffs=(1, 1, 1), agents=[125, 500], periods=1000, seed=range(4)
    )
    amplitude = rsp.measure(runs).amplitude.mean("seed")
    np.testing.assert_allclose(amplitude, [2 * 0.0077, 0.0077], rtol=0.05)


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
def test_results_jump_at_ties():
    games = [(2, 1, 1), (2 + 1e-9, 1, 1), (2 - 1e-9, 1, 1)]
    runs = rsp.simulate(
        memory=20, epsilon_m2=6, payoffs=games, agents=500, periods=400, seed=range(4)
    )
    amplitude = rsp.measure(runs).amplitude.mean("seed")
    np.testing.assert_allclose(amplitude, [0.056, 0.096, 0.027], rtol=0.1)
