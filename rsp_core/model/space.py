"""A checked request: every combination of the listed parameters."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from rsp_core.model import values
from rsp_core.model.game import Game, as_game, is_one_game

# The critical ε of each pair of a memory and a game.
Critical = Callable[[list[tuple[int, Game]]], list[float]]


class Axis(NamedTuple):
    """A parameter's values. If they came as a list, even of one, it is a dimension."""

    name: str
    values: tuple[Any, ...]
    listed: bool


# In place of a parameter that a call does not have, such as the seed of a theory.
ABSENT = Axis("", (None,), listed=False)


@dataclass(frozen=True)
class Space:
    memory: Axis
    rate: Axis  # One of epsilon, epsilon_m2 and epsilon_ratio.
    game: Axis
    agents: Axis
    seed: Axis
    critical: Mapping[tuple[int, Game], float]  # Empty unless the rate is epsilon_ratio.

    @property
    def axes(self) -> tuple[Axis, Axis, Axis, Axis, Axis]:
        return self.memory, self.rate, self.game, self.agents, self.seed

    @property
    def shape(self) -> tuple[int, ...]:
        """With a length of 1 for each single value."""
        return tuple(len(axis.values) for axis in self.axes)

    @property
    def sizes(self) -> dict[str, int]:
        """The dimensions that users see."""
        return {axis.name: len(axis.values) for axis in self.axes if axis.listed}

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def pairs(self) -> list[tuple[int, Game]]:
        """Each memory with each game."""
        return list(product(self.memory.values, self.game.values))

    def epsilon(self, memory: int, rate: float, game: Game) -> float:
        if self.rate.name == "epsilon_ratio":
            return rate * self.critical[memory, game]
        return rate / memory**2 if self.rate.name == "epsilon_m2" else rate

    def epsilons(self, memory: int, game: Game) -> list[float]:
        return [self.epsilon(memory, rate, game) for rate in self.rate.values]


def make_space(
    memory: object,
    payoffs: object,
    rate: Axis = ABSENT,
    agents: Axis = ABSENT,
    seed: Axis = ABSENT,
) -> Space:
    """Check the parameters, raising ValueError or TypeError at the first bad one."""
    space = Space(memory_axis(memory), rate, _games(payoffs), agents, seed, {})
    if space.size > values.MAX_RUNS:
        factors = " × ".join(f"{size:,} ({name})" for name, size in space.sizes.items())
        raise ValueError(f"{factors} makes {space.size:,} runs; the limit is {values.MAX_RUNS:,}")
    if rate.name == "epsilon_m2":
        for memory in min(space.memory.values), max(space.memory.values):
            _check_derived(space, memory, space.game.values[0], f"at memory {memory}")
    return space


def placed(space: Space, critical: Critical) -> Space:
    """Give each `epsilon_ratio` its ε. This can take seconds, so it follows all other checks."""
    if space.rate.name != "epsilon_ratio":
        return space
    pairs = space.pairs
    space = replace(space, critical=dict(zip(pairs, critical(pairs), strict=True)))
    for memory, game in pairs:
        _check_derived(space, memory, game, f"at memory {memory} in game {game}")
    return space


def memory_axis(memory: object) -> Axis:
    return axis("memory", memory, partial(values.whole, least=1, most=values.MAX_MEMORY))


def rate_axis(**rates: object) -> Axis:
    """From `epsilon`, `epsilon_m2` or `epsilon_ratio`, whichever is not None."""
    name = require_one(**rates)
    check = values.learning_rate if name == "epsilon" else values.not_negative
    return axis(name, rates[name], check)


def agents_axis(agents: object) -> Axis:
    return axis("agents", agents, partial(values.whole, least=2, most=values.MAX_AGENTS))


def seed_axis(seed: object) -> Axis:
    return axis("seed", seed, partial(values.whole, least=0, most=values.MAX_SEED))


def axis(name: str, value: Any, check: Callable[[str, Any], Hashable]) -> Axis:
    if values.is_list(value):
        return Axis(name, values.distinct(name, value, check), listed=True)
    return Axis(name, (check(name, value),), listed=False)


def require_one(**options: object) -> str:
    given = [name for name, value in options.items() if value is not None]
    if len(given) != 1:
        *others, last = options
        problem = f"{' and '.join(given)} are" if given else "none is"
        raise TypeError(f"give one of {', '.join(others)} or {last}; {problem} given")
    return given[0]


def _games(payoffs: Any) -> Axis:
    if values.is_list(payoffs):
        payoffs = list(values.plain(payoffs))
    if is_one_game(payoffs):
        return Axis("game", (as_game("payoffs", payoffs),), listed=False)
    games = values.distinct("payoffs", payoffs, as_game)
    values.distinct("payoffs", games, lambda _, game: f"the name {game.label!r}")
    return Axis("game", games, listed=True)


def _check_derived(space: Space, memory: int, game: Game, where: str) -> None:
    rates = [rate for rate in space.rate.values if rate] or [0.0]
    for rate in max(rates), min(rates):
        name = f"epsilon (from {space.rate.name} {rate:g} {where})"
        values.learning_rate(name, space.epsilon(memory, rate, game))
