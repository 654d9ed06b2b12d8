"""A run's rules, in the numbers that the compiled loop holds."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rsp_core.model.game import Game
from rsp_core.model.population import Selection
from rsp_core.model.replies import Boundary, boundaries

# Single precision resolves a step of this size to 0.05%.
_LEAST_NARROW_EPSILON = 2.0**-14
# Narrow lanes multiply counts and coefficients as signed 16-bit numbers.
_NARROW_LIMIT = 2**15


class Rule(NamedTuple):
    epsilon: float
    boundaries: tuple[Boundary, ...]
    wide: bool


class Kind(NamedTuple):
    """The agents that start with one memory length, and its column in the output."""

    column: int
    memory: int
    agents: int
    rule: Rule


class Stakes(NamedTuple):
    keep: float  # 1 − ρ
    gains: list[tuple[float, float]]  # ρ times both payoffs, for each pair of moves.
    kappa: float
    unit: float  # What a score of 1 is worth.


def learning_rule(memory: int, epsilon: float, game: Game, wide: bool = False) -> Rule:
    """The precision follows from the run's own parameters, so neighbours cannot change its bits."""
    lines = boundaries(game, memory)
    largest = max(memory, *(max(abs(line.p), abs(line.q)) for line in lines))
    wide = wide or epsilon < _LEAST_NARROW_EPSILON or largest >= _NARROW_LIMIT
    # On this grid 1 − ε is exact, so a weight cannot leave [0, 1].
    steps = 2**53 if wide else 2**24
    return Rule(round(epsilon * steps) / steps, lines, wide)


def mixed_rules(memories: Sequence[int], epsilon: float, game: Game) -> tuple[Rule, ...]:
    """One for each memory, all in the widest precision that any needs."""
    wide = any(learning_rule(memory, epsilon, game).wide for memory in memories)
    return tuple(learning_rule(memory, epsilon, game, wide) for memory in memories)


def stakes(game: Game, selection: Selection) -> Stakes:
    payoffs, unit = _scaled(game)
    rho, kappa = selection
    gains = [(rho * payoffs[i][j], rho * payoffs[j][i]) for i in range(3) for j in range(3)]
    return Stakes(1 - rho, gains, kappa, unit)


@lru_cache(maxsize=4096)
def _scaled(game: Game) -> tuple[list[list[float]], float]:
    """The payoffs as coprime integers over a power of two, and their unit.

    So games that differ only in scale round their scores alike, and select the same agents.
    """
    payoffs = [payoff for row in game.matrix for payoff in row]
    unit = Fraction(
        math.gcd(*(payoff.numerator for payoff in payoffs)) or 1,
        math.lcm(*(payoff.denominator for payoff in payoffs)),
    )
    unit *= 2 ** (int(max(map(abs, payoffs)) / unit) // 2).bit_length()
    return [[float(payoff / unit) for payoff in row] for row in game.matrix], float(unit)
