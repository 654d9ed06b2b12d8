import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

import rsp_core as rsp
from tests.model.test_replies import games
from tests.theory.chain import Chain

parts = st.tuples(*[st.floats(1e-6, 1)] * 3)


@settings(max_examples=150)
@given(games, st.integers(1, 24), parts)
@example(rsp.Game.cyclic(2, 1, 1), 150, (1, 1, 2))
@example(rsp.Game.cyclic(2**0.5, 3, 1), 150, (1e-3, 1, 1))
@example(rsp.Game([[1] * 3] * 3), 3, (1, 1, 1))
def test_probabilities_and_derivatives_equal_the_full_sums(game, memory, parts):
    weight, chain = np.divide(parts, sum(parts)), Chain(game.matrix, memory)
    result = rsp.response(memory=memory, payoffs=game, weight=weight)
    np.testing.assert_allclose(result.probability, chain.probabilities(weight), atol=1e-12)
    np.testing.assert_allclose(result.derivative, chain.derivatives(weight), atol=1e-11)


def test_a_pure_memory_has_a_certain_reply():
    result = rsp.response(memory=[1, 10_000], payoffs=(2, 1, 1), weight=np.eye(3))
    assert result.probability.dims == ("memory", "point", "reply")
    np.testing.assert_allclose(result.probability, [np.eye(4)[[2, 0, 1]]] * 2, atol=1e-15)
    assert np.isfinite(result.derivative).all()


@pytest.mark.parametrize("memory", [10_000, 1_000_000])
@pytest.mark.parametrize("counted", range(3))
def test_a_long_memory_gives_binomial_tails_where_one_count_decides(memory, counted):
    """Rock earns 1 against the counted move, scissors always earns 3/10, and paper nothing."""
    game = rsp.Game([np.eye(3)[counted], ["3/10"] * 3, [0] * 3])
    weight = np.roll([0.3 + 0.3 / memory**0.5, 0.5 - 0.3 / memory**0.5, 0.2], counted)
    result = rsp.response(memory=memory, payoffs=game, weight=weight)
    count, level = stats.binom(memory, weight[counted]), 3 * memory // 10
    expected = [count.sf(level), count.cdf(level - 1), 0, count.pmf(level)]
    np.testing.assert_allclose(result.probability, expected, atol=1e-12)
    slope = memory * stats.binom.pmf(level, memory - 1, weight[counted])
    signs = np.array([[1, 0], [0, 1], [-1, -1]])[counted]
    np.testing.assert_allclose(result.derivative.sel(reply="rock"), slope * signs, atol=1e-9)
