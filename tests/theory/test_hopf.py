import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rsp_core as rsp
from rsp_core.theory import fixed_point, onset, roots
from rsp_core.theory.equations import Equations
from rsp_core.theory.linear import Linear
from tests.theory.chain import Chain


@pytest.mark.parametrize(
    ("payoffs", "memory", "agents", "paper"),
    [
        ((1, 1, 1), 8, (0.1013885, 38.45305), (0.06901769, 52.96633)),
        ((1, 1, 1), 20, (0.01077571, 189.5114), (0.009660407, 210.4549)),
        ((1, 1, 1), 21, (0.01173096, 191.2590), (0.01645521, 148.7203)),
        ((1, 1, 1), 80, (6.006053e-4, 1617.609), (5.855264e-4, 1658.918)),
        ((1, 1, 1), 100, (5.408137e-4, 1605.229), (5.298608e-4, 1637.976)),
        ((1, 1, 1), 101, (3.742438e-4, 2303.696), (3.668097e-4, 2350.080)),
        ((1, 1, 1), 1280, (2.276920e-6, 105325.0), (2.273362e-6, 105489.8)),
        ((2, 1, 1), 20, (0.01357829, 175.4426), (0.01431833, 158.8929)),
        ((2, 1, 1), 100, (4.786519e-4, 1960.843), (4.907120e-4, 1854.253)),
        ((1.5, 2.5, 1), 80, (7.626328e-4, 1398.686), (7.371270e-4, 1493.620)),
    ],
)
def test_reference_onsets(payoffs, memory, agents, paper):
    for options, expected in ({}, agents), ({"form": "paper"}, paper):
        found = rsp.hopf(memory=memory, payoffs=payoffs, **options)
        assert (found.epsilon_c, found.period_c) == pytest.approx(expected, rel=5e-7)
        assert found.status == "onset"


def test_long_memories_reach_the_limits_of_their_remainders():
    found = rsp.hopf(memory=[100_001, 100_000], payoffs=(1, 1, 1))
    damping = np.array([1, 1 + 3 * math.sqrt(3) / (4 * math.pi)])
    np.testing.assert_allclose(found.epsilon_c * found.memory**2, 32 * np.pi / 27 * damping, 1e-4)
    np.testing.assert_allclose(
        found.period_c / found.memory**1.5, 0.75 * math.sqrt(3 * math.pi) / damping, 1e-4
    )


@st.composite
def mixed_games(draw):
    """Each row is shifted to earn nothing against some fully mixed strategy."""
    mix = np.array(draw(st.tuples(*[st.integers(2, 5)] * 3)))
    matrix = np.reshape(draw(st.lists(st.integers(-4, 4), min_size=9, max_size=9)), (3, 3))
    return rsp.Game(mix.sum() * matrix - (matrix @ mix)[:, None])


@settings(max_examples=80)
@given(mixed_games(), st.integers(1, 30), st.sampled_from(["agents", "paper"]))
def test_any_game_agrees_with_the_eigenvalues_of_the_chain(game, memory, form):
    found = rsp.hopf(memory=memory, payoffs=game, form=form, epsilon=[1e-4, 0.01, 0.1, 0.4, 0.9])
    assume(found.fixed_point.notnull().all())
    chain, weights = Chain(game.matrix, memory, form), found.fixed_point.values
    assert np.abs(chain.slope(0, chain.rest(weights), 1)).max() < 1e-12
    expected = np.array([chain.leading_root(weights, e) for e in found.epsilon.values])
    np.testing.assert_allclose(found.growth_rate + 1j * found.frequency, expected, rtol=1e-6)

    if found.status == "onset":
        critical = found.epsilon_c.item()
        assert chain.leading_root(weights, critical) == pytest.approx(2j * np.pi / found.period_c)
        assert (expected.real[found.epsilon < critical] < 0).all()
    elif found.status == "stable for every epsilon":
        assert (expected.real < 0).all()
    else:
        assert expected[0].real > 0


@pytest.mark.parametrize(
    ("payoffs", "memory", "status", "weights"),
    [
        ((1, 1, 1), 2, "stable for every epsilon", 1 / 3),
        (rsp.Game(np.eye(3)), 20, "unstable without oscillation", 1 / 3),
        ("0,1,-3;-3,0,1;1,-3,0", 50, "oscillating for every epsilon", 1 / 3),
        ((1, 1, -1), 20, "no fully mixed equilibrium", np.nan),
        ((0, 1, 1), 20, "no fully mixed equilibrium", np.nan),
        ((0, 0, 0), 20, "no fully mixed equilibrium", np.nan),
        (rsp.Game(np.eye(3)), 1, "no fixed point found", np.nan),  # Every point is fixed.
    ],
)
def test_status_says_why_there_is_no_onset(payoffs, memory, status, weights):
    found = rsp.hopf(memory=memory, payoffs=payoffs)
    assert found.status == status
    assert np.isnan([found.epsilon_c, found.period_c]).all()
    np.testing.assert_allclose(found.fixed_point, [weights] * 3)


def test_the_fixed_point_nears_a_lopsided_equilibrium_as_the_root_of_the_memory():
    found = rsp.hopf(memory=[10_000, 1_000_000], payoffs=(97, 2, 1))
    near, nearer = found.fixed_point.values - [0.02, 0.01, 0.97]
    assert np.linalg.norm(near) / np.linalg.norm(nearer) == pytest.approx(10, rel=0.1)


def test_an_instability_too_narrow_for_the_scan_is_found():
    """A real gain just past the least that can oscillate: its two crossings nearly meet."""
    equations = Equations(50, rsp.Game.cyclic(1, 1, 1), "paper")
    least = 1 / equations.transform(1j * np.linspace(0.07, 0.11, 40_001)).real.min()
    for factor, crossings in (1 + 1e-7, 2), (1 - 1e-7, 0):
        jacobian = np.diag([least * factor, 0])
        linear = Linear([50], np.ones(1), [equations.transform], jacobian[None], np.ones(1))
        assert len(list(onset._crossings(linear))) == crossings


def test_solvers_that_do_not_converge_give_no_guess(monkeypatch):
    monkeypatch.setattr(roots, "_MOST_STEPS", 1)
    with pytest.raises(rsp.ConvergenceError, match="memory 20"):
        rsp.hopf(memory=20, payoffs=(2, 1, 1), epsilon=0.1)
    monkeypatch.setattr(fixed_point, "_MOST_STEPS", 2)
    found = rsp.hopf(memory=20, payoffs=(2, 1, 1))
    assert found.status == "no fixed point found"
    assert found.fixed_point.isnull().all()


def test_growth_changes_sign_at_onset():
    found = rsp.hopf(memory=[20, 10_000], payoffs=(2, 1, 1), epsilon_ratio=[0, 0.99, 1, 1.01])
    assert (np.sign(found.growth_rate[:, [0, 1, 3]]) == [0, -1, 1]).all()
    np.testing.assert_allclose(found.frequency[:, 2] * found.period_c, 2 * np.pi)
