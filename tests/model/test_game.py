from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rsp_core import Game
from rsp_core.model.game import as_game


def test_triple_fills_the_papers_matrix():
    assert Game.cyclic(2, 3, 5).matrix == ((0, 2, -5), (-2, 0, 3), (5, -3, 0))


@pytest.mark.parametrize(
    ("payoffs", "label"),
    [
        ((2.0, np.int64(1), np.float32(1)), "2,1,1"),
        ((1.5, 2.5, 1), "1.5,2.5,1"),
        ((0.1 + 0.2, 0.1, 1e-3), "0.3,0.1,0.001"),
        ((1 / 3, "1/6", Fraction(1, 6)), "1/3,1/6,1/6"),
        ((2.000000000000001, 1, 1), "2,1,1"),
        ((3e20, -1, 0), "300000000000000000000,-1,0"),
        ("2, 1, 1", "2,1,1"),
    ],
)
def test_labels(payoffs, label):
    assert as_game("payoffs", payoffs).label == label


@given(st.fractions(min_value=-100, max_value=100, max_denominator=1000))
def test_a_float_recovers_its_fraction(fraction):
    assert Game.cyclic(float(fraction), 1, 1).matrix[0][1] == fraction


@given(st.floats(allow_nan=False, allow_infinity=False) | st.fractions())
def test_a_payoff_stays_close_and_its_label_reads_back(payoff):
    game = Game.cyclic(payoff, 1, 1)
    assert abs(game.matrix[0][1] - Fraction(payoff)) <= abs(Fraction(payoff)) * Fraction(11, 10**13)
    assert as_game("payoffs", game.label) == as_game("payoffs", game.exact) == game


def test_a_matrix_is_labelled_by_its_name_or_rows():
    matrix = np.array([[0, 2, -1], [-1, 0, 2], [2, -1, 0]])
    assert Game(matrix).label == "0,2,-1;-1,0,2;2,-1,0"
    assert Game(matrix, name="good").label == "good"


@pytest.mark.parametrize("matrix", [[1, 2, 3], np.eye(2), [[1, 2, 3]] * 2 + [[1, 2]], "abc", None])
def test_other_shapes_are_refused(matrix):
    with pytest.raises(ValueError, match="three rows of three"):
        Game(matrix)
