"""A checked request: every combination of the listed parameters."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

from rsp_core.model import values
from rsp_core.model.game import MOVES, Game, as_game, is_one_game
from rsp_core.model.population import Memory, as_population, check_memory, describe, longest

_MOST_POINTS = 10_000_000

type Pair = tuple[Memory, Game]
# The critical ε of each pair.
type Critical = Callable[[list[Pair]], list[float]]


class Axis(NamedTuple):
    """A parameter's values. If they came as a list, even of one, it is a dimension."""

    name: str
    values: tuple[Any, ...]
    listed: bool


# In place of a parameter that a call does not have, such as the seed of a theory.
ABSENT = Axis("", (None,), listed=False)


@dataclass(frozen=True)
class Space:
    memory: Axis  # Of whole numbers, or named `mix` and of populations.
    rate: Axis  # One of epsilon, epsilon_m2 and epsilon_ratio.
    game: Axis
    agents: Axis
    rho: Axis
    kappa: Axis
    seed: Axis
    critical: Mapping[Pair, float]  # Empty unless the rate is epsilon_ratio.
    followed: tuple[int, ...] = field(default=(), kw_only=True)

    @property
    def axes(self) -> tuple[Axis, Axis, Axis, Axis, Axis, Axis, Axis]:
        return self.memory, self.rate, self.game, self.agents, self.rho, self.kappa, self.seed

    @property
    def mixed(self) -> bool:
        return self.memory.name == "mix"

    @property
    def evolving(self) -> bool:
        return self.kappa is not ABSENT

    @cached_property
    def memories(self) -> list[int]:
        """Every memory length that occurs, ascending."""
        if not self.mixed:
            return sorted(self.memory.values)
        return sorted({memory for mix in self.memory.values for memory, _ in mix.counts})

    @cached_property
    def trajectories(self) -> dict[str, dict[str, int]]:
        """The trajectories that a run has, and the dimensions of each at one time."""
        moves = {"move": len(MOVES)}
        shapes = {"weight": moves}
        if self.evolving:
            shapes |= {name: {"memory": len(self.memories)} for name in ("headcount", "score")}
        if self.followed:
            agents = {"agent": len(self.followed)}
            slots = {**agents, "recency": self.memories[-1]}
            shapes |= {
                "strategy": agents | moves,
                "remembered_move": slots,
                "remembered_time": slots,
            }
        return shapes

    @cached_property
    def columns(self) -> dict[str, int]:
        """How many numbers each trajectory takes in a sample."""
        return {name: math.prod(shape.values()) for name, shape in self.trajectories.items()}

    @property
    def sample_bytes(self) -> int:
        return 8 * sum(self.columns.values())

    @property
    def most_agents(self) -> int:
        """In any run. A theory has none."""
        if self.evolving:
            return int(max(mix.agents for mix in self.memory.values))
        return max(self.agents.values) or 0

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
    def pairs(self) -> list[Pair]:
        """Each memory with each game."""
        return list(product(self.memory.values, self.game.values))

    def epsilon(self, memory: Memory, rate: float, game: Game) -> float:
        if self.rate.name == "epsilon_ratio":
            return rate * self.critical[memory, game]
        return rate / longest(memory) ** 2 if self.rate.name == "epsilon_m2" else rate

    def epsilons(self, memory: Memory, game: Game) -> list[float]:
        return [self.epsilon(memory, rate, game) for rate in self.rate.values]


def make_space(
    memory: Axis,
    payoffs: object,
    rate: Axis = ABSENT,
    agents: Axis = ABSENT,
    seed: Axis = ABSENT,
    selection: tuple[Axis, Axis] = (ABSENT, ABSENT),
    follow: object = None,
) -> Space:
    """Check the parameters, raising ValueError or TypeError at the first bad one."""
    followed = () if follow is None else _followed(follow, min(agents.values))
    space = Space(memory, rate, _games(payoffs), agents, *selection, seed, {}, followed=followed)
    if space.size > values.MAX_RUNS:
        factors = " × ".join(f"{size:,} ({name})" for name, size in space.sizes.items())
        raise ValueError(f"{factors} makes {space.size:,} runs; the limit is {values.MAX_RUNS:,}")
    if rate.name == "epsilon_m2":
        for end in min(memory.values, key=longest), max(memory.values, key=longest):
            _check_derived(space, end, space.game.values[0], f"at {describe(end)}")
    return space


def lattice_space(memory: object, payoffs: object) -> Space:
    """For listing every memory of one length."""
    space = make_space(Axis("memory", (check_memory("memory", memory),), listed=False), payoffs)
    if (points := space.size * (space.memories[0] + 1) ** 2) > _MOST_POINTS:
        raise ValueError(
            f"memory {memory} makes {points:,} points over all games; the limit is {_MOST_POINTS:,}"
        )
    return space


def placed(space: Space, critical: Critical) -> Space:
    """Give each `epsilon_ratio` its ε. This can take seconds, so it follows all other checks."""
    if space.rate.name != "epsilon_ratio":
        return space
    pairs = space.pairs
    space = replace(space, critical=dict(zip(pairs, critical(pairs), strict=True)))
    for memory, game in pairs:
        _check_derived(space, memory, game, f"at {describe(memory)} in game {game}")
    return space


def memory_axis(memory: object) -> Axis:
    return axis("memory", memory, check_memory)


def population_axis(population: object, **rivals: object) -> Axis:
    """`rivals` are the parameters that a population replaces, which must be None."""
    if given := [name for name, value in rivals.items() if value is not None]:
        raise TypeError(
            f"population cannot be given together with {' or '.join(given)}: it already says how "
            "many agents have each memory"
        )
    return axis("population", population, as_population)._replace(name="mix")


def memory_or_population(memory: object, population: object) -> Axis:
    if population is not None:
        return population_axis(population, memory=memory)
    require_one(memory=memory, population=None)
    return memory_axis(memory)


def selection_axes(rho: object, kappa: object) -> tuple[Axis, Axis]:
    return axis("rho", rho, values.proportion), axis("kappa", kappa, values.proportion)


def rate_axis(**rates: object) -> Axis:
    """From `epsilon`, `epsilon_m2` or `epsilon_ratio`, whichever is not None."""
    name = require_one(**rates)
    check = values.learning_rate if name == "epsilon" else values.not_negative
    return axis(name, rates[name], check)


def optional_rate_axis(**rates: object) -> Axis:
    return rate_axis(**rates) if any(rate is not None for rate in rates.values()) else ABSENT


def agents_axis(agents: object) -> Axis:
    return axis("agents", agents, partial(values.whole, least=2, most=values.MAX_AGENTS))


def seed_axis(seed: object) -> Axis:
    return axis("seed", seed, values.seed)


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


def _followed(follow: object, agents: int) -> tuple[int, ...]:
    return axis("follow", follow, partial(values.whole, least=0, most=agents - 1)).values


def _check_derived(space: Space, memory: Memory, game: Game, where: str) -> None:
    rates = [rate for rate in space.rate.values if rate] or [0.0]
    for rate in max(rates), min(rates):
        name = f"epsilon (from {space.rate.name} {rate:g} {where})"
        values.learning_rate(name, space.epsilon(memory, rate, game))
