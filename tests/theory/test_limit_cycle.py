import numpy as np
import pytest

import rsp_core as rsp


def test_the_amplitude_grows_from_onset_as_a_square_root():
    game = {"memory": 20, "payoffs": (1, 1, 1)}
    cycle = rsp.limit_cycle(**game, epsilon_ratio=[0.5, 1, 1.005, 1.02])
    assert cycle.settled.all()
    np.testing.assert_array_equal(cycle.amplitude[:2], [np.nan, 0])
    assert cycle.amplitude[3] / cycle.amplitude[2] == pytest.approx(2, rel=5e-3)
    np.testing.assert_allclose(cycle.period[1:3], rsp.hopf(**game).period_c, rtol=5e-3)


@pytest.mark.parametrize(
    ("payoffs", "epsilon", "move"),
    [((2, 1, 1), 1, "paper"), ("0,1,-3;-3,0,1;1,-3,0", 1e-3, "rock")],
)
def test_cycles_far_from_a_sinusoid_match_a_long_solution(payoffs, epsilon, move):
    run = {"memory": 50, "epsilon": epsilon, "payoffs": payoffs}
    cycle = rsp.limit_cycle(**run, move=move)
    period = cycle.period.item()
    solution = rsp.mean_field(**run, duration=100 * period, interval=period / 100)
    measured = rsp.measure(solution, move=move)
    for name in "amplitude", "period":
        np.testing.assert_allclose(measured[name], cycle[name], rtol=1e-3)


def test_a_spiral_that_ends_in_a_corner_has_no_amplitude():
    cycle = rsp.limit_cycle(memory=13, epsilon=0.01, payoffs="3,-3,-3;-2,-1,-1;-2,-2,1")
    assert (cycle.amplitude, cycle.settled) == (0, True)
    assert cycle.period.isnull()


def test_a_cycle_too_slow_to_settle_is_withheld():
    with pytest.warns(rsp.UnsettledWarning, match="1 of 2 solutions"):
        cycle = rsp.limit_cycle(memory=20, payoffs=(1, 1, 1), epsilon_ratio=[1 + 1e-6, 2])
    assert cycle.settled.values.tolist() == cycle.amplitude.notnull().values.tolist() == [0, 1]
