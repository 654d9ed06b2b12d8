from itertools import combinations

from hypothesis import example, given, settings
from hypothesis import strategies as st

from rsp_core import Game
from rsp_core.model.replies import boundaries

payoff = st.one_of(
    st.integers(-3, 3),
    st.fractions(-3, 3, max_denominator=40),
    st.floats(-1e6, 1e6),
    st.sampled_from([2 + 1e-9, 2 - 1e-9, 1e-30, 1e30]),
)
row = st.tuples(payoff, payoff, payoff)
games = st.builds(Game, st.tuples(row, row, row)) | st.builds(Game.cyclic, payoff, payoff, payoff)


@settings(max_examples=300)
@given(games, st.integers(1, 16))
@example(Game.cyclic(2 + 1e-9, 1, 1), 20)
@example(Game([[1] * 3] * 3), 3)
def test_boundaries_agree_with_exact_payoffs_for_every_memory_content(game, memory):
    lines = boundaries(game, memory)
    assert all(max(abs(line.p), abs(line.q)) <= 2 * memory for line in lines)
    for rock in range(memory + 1):
        for scissors in range(memory + 1 - rock):
            counts = rock, scissors, memory - rock - scissors
            earned = [sum(x * n for x, n in zip(r, counts, strict=True)) for r in game.matrix]
            for (first, second), line in zip(combinations(earned, 2), lines, strict=True):
                g = line.p * rock + line.q * (rock + scissors)
                assert (g > line.high, g < line.low) == (first > second, first < second)
