"""A run's learning rule, in the numbers that its lane holds."""

from typing import NamedTuple

from rsp_core.model.game import Game
from rsp_core.model.replies import Boundary, boundaries

# Single precision resolves a step of this size to 0.05%.
_LEAST_NARROW_EPSILON = 2.0**-14
# Narrow lanes multiply counts and coefficients as signed 16-bit numbers.
_NARROW_LIMIT = 2**15


class Rule(NamedTuple):
    epsilon: float
    boundaries: tuple[Boundary, ...]
    wide: bool


def learning_rule(memory: int, epsilon: float, game: Game) -> Rule:
    """The precision follows from the run's own parameters, so neighbours cannot change its bits."""
    lines = boundaries(game, memory)
    largest = max(memory, *(max(abs(line.p), abs(line.q)) for line in lines))
    wide = epsilon < _LEAST_NARROW_EPSILON or largest >= _NARROW_LIMIT
    # On this grid 1 − ε is exact, so a weight cannot leave [0, 1].
    steps = 2**53 if wide else 2**24
    return Rule(round(epsilon * steps) / steps, lines, wide)
