"""Exact best replies to remembered moves, in integers small enough for a vector lane."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.model.game import MOVES, Game

REPLIES = (*MOVES, "tie")
TIE = REPLIES.index("tie")


class Boundary(NamedTuple):
    """Which of two moves earns more against a memory.

    With g = p·(rocks) + q·(rocks + scissors), the first move earns more if g > high, the second
    if g < low, and otherwise they tie. Neither |p| nor |q| exceeds twice the memory.
    """

    p: int
    q: int
    low: int
    high: int


@lru_cache(maxsize=4096)
def boundaries(game: Game, memory: int) -> tuple[Boundary, ...]:
    """For the pairs (rock, scissors), (rock, paper) and (scissors, paper)."""
    lines = []
    for first, second in combinations(game.matrix, 2):
        rock, scissors, paper = (x - y for x, y in zip(first, second, strict=True))
        lines.append(_boundary(rock - scissors, scissors - paper, paper * memory, memory))
    return tuple(lines)


def best_reply(
    game: Game, memory: int, rocks: NDArray[np.int64], scissors: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """The place in `REPLIES` of the reply to each of these memories."""
    wins = np.ones((len(MOVES), *np.broadcast(rocks, scissors).shape), bool)
    pairs = combinations(range(len(MOVES)), 2)
    for (first, second), line in zip(pairs, boundaries(game, memory), strict=True):
        g = (line.p + line.q) * rocks + line.q * scissors
        wins[first] &= g > line.high
        wins[second] &= g < line.low
    reply = np.full(wins.shape[1:], TIE, np.uint8)
    for move, where in enumerate(wins):
        reply[where] = move
    return reply


def _boundary(a: Fraction, b: Fraction, c: Fraction, memory: int) -> Boundary:
    """The sign of a·x + b·y + c, for whole x and y from 0 to `memory`."""
    if abs(a) > abs(b):
        swapped = _boundary(b, a, c, memory)
        return swapped._replace(p=swapped.q, q=swapped.p)
    if b < 0:
        p, q, low, high = _boundary(-a, -b, -c, memory)
        return Boundary(-p, -q, -high, -low)
    if b == 0:
        level = (c < 0) - (c > 0)
        return Boundary(0, 0, level, level)

    slope, offset = a / b, c / b
    if slope.denominator <= memory:
        p, q = slope.numerator, slope.denominator
        low, high = math.ceil(-offset * q), math.floor(-offset * q)
    else:
        p, q = _stand_in(slope, memory)
        # In each column x, the line passes between y = floor(−slope·x − offset) and its ceiling.
        scale = slope.denominator * offset.denominator
        rise, base = int(slope * scale), int(offset * scale)
        columns = [(p * x, rise * x + base) for x in range(memory + 1)]
        low = min(g - q * (height // scale) for g, height in columns)
        high = max(g + q * (-height // scale) for g, height in columns)
    reach = (abs(p) + q) * memory + 1
    return Boundary(p, q, min(max(low, -reach), reach), min(max(high, -reach), reach))


def _stand_in(slope: Fraction, memory: int) -> tuple[int, int]:
    """The simplest p/q with no fraction of denominator ≤ `memory` between it and `slope`.

    It is the mediant of the slope's two neighbours in the Farey sequence of that order. Points
    whose x differ by at most `memory` lie in the same order along either slope.
    """
    near = slope.limit_denominator(memory)
    n, d = near.numerator, near.denominator
    side = 1 if slope > near else -1
    q = memory + 1 + (-side * pow(n, -1, d) - memory - 1) % d  # Solves p·d − n·q = side.
    return (side + n * q) // d, q
