"""Payoff matrices, held as exact fractions because results jump at ties."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Rational
from typing import Any

from rsp_core.model.values import complaint, is_list, number, plain

MOVES = ("rock", "scissors", "paper")
_TOLERANCE = Fraction(1, 10**12)
_FORMS = "three numbers (α, β, γ), a Game with a 3×3 matrix, or a list of those"


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """Any 3×3 payoff matrix: own move by row, in the order rock, scissors, paper.

    A float stands for the simplest fraction within a relative 1e-12 of it. Integers, `Fraction`s
    and text such as "1/3" are exact. Games are equal if their matrices are.
    """

    exact: str  # The matrix as text that loses nothing.
    matrix: tuple[tuple[Fraction, ...], ...] = field(compare=False)
    name: str | None = field(compare=False)

    def __init__(self, matrix: Iterable[Iterable[object]], name: str | None = None) -> None:
        rows = list(plain(matrix)) if is_list(matrix) else []
        rows = [list(plain(row)) if is_list(row) else [] for row in rows]
        if [len(row) for row in rows] != [3, 3, 3]:
            raise ValueError(complaint("matrix", matrix, "three rows of three numbers"))
        if name is not None and not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise ValueError(complaint("a game's name", name, "one line of text"))
        object.__setattr__(self, "matrix", tuple(tuple(map(_payoff, row)) for row in rows))
        object.__setattr__(self, "exact", ";".join(map(_row_label, self.matrix)))
        object.__setattr__(self, "name", name)

    @classmethod
    def cyclic(cls, alpha: object, beta: object, gamma: object) -> Game:
        """The zero-sum game in which rock wins α, scissors β and paper γ."""
        a, b, c = map(_payoff, (alpha, beta, gamma))
        return cls([[0, a, -c], [-a, 0, b], [c, -b, 0]], name=_row_label((a, b, c)))

    @property
    def label(self) -> str:
        """The game's value in the `game` coordinate."""
        return self.name or self.exact

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        return f"<Game {self.label}>"


def is_one_game(value: Any) -> bool:
    """Tell a triple of numbers from a list of games."""
    return not is_list(value) or not any(
        is_list(item) or isinstance(item, Game) or (isinstance(item, str) and "," in item)
        for item in plain(value)
    )


def as_game(name: str, value: Any) -> Game:
    """A game from itself, from (α, β, γ), or from a label such as "2,1,1"."""
    value = plain(value)
    if isinstance(value, Game):
        return value
    if isinstance(value, str) and ";" in value:
        return Game([row.split(",") for row in value.split(";")])
    payoffs = value.split(",") if isinstance(value, str) else value
    if not is_list(payoffs):
        raise TypeError(complaint(name, value, _FORMS))
    payoffs = list(payoffs)
    if len(payoffs) != 3 or not is_one_game(payoffs):
        raise ValueError(complaint(name, value, _FORMS))
    return Game.cyclic(*payoffs)


def _payoff(value: Any) -> Fraction:
    value = plain(value)
    approximate = number("each of the payoffs", value, "a finite number", math.isfinite)
    if isinstance(value, Rational) or (isinstance(value, str) and "/" in value):
        return Fraction(value)
    with suppress(ValueError):
        if isinstance(value, str):
            return Fraction(int(value))
    return _simplest_near(Fraction(approximate))


def _simplest_near(x: Fraction) -> Fraction:
    if x < 0:
        return -_simplest_near(-x)
    if 0 < x < 1:
        return 1 / _simplest_near(1 / x)
    # Near a huge number lie many integers, and the nearest is the one meant.
    if abs(round(x) - x) <= x * _TOLERANCE:
        return Fraction(round(x))
    return _simplest_between(x * (1 - _TOLERANCE), x * (1 + _TOLERANCE))


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """Follow the continued fractions of both ends until they part."""
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    part = math.floor(low)
    return part + 1 / _simplest_between(1 / (high - part), 1 / (low - part))


def _row_label(row: Iterable[Fraction]) -> str:
    return ",".join(map(_label, row))


def _label(x: Fraction) -> str:
    """A decimal if that is exact and reads back as the same payoff, otherwise p/q."""
    decimal = repr(float(x))
    if x.denominator > 1 and Fraction(decimal) == x == _payoff(decimal):
        return decimal
    return str(x)
