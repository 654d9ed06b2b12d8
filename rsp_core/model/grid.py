"""A checked request for runs: every combination of the listed parameters."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.model import values
from rsp_core.model.cohort import Cohort
from rsp_core.model.game import Game, as_game, is_one_game
from rsp_core.model.scales import onset_period

DEFAULT_START = (0.4, 0.3, 0.3)


class Axis(NamedTuple):
    """A parameter's values. If they came as a list, even of one, it is a dimension."""

    name: str
    values: tuple[Any, ...]
    listed: bool


class Run(NamedTuple):
    """A run within its cohort. `row` is its place in the flattened grid."""

    row: int
    epsilon: float
    game: Game


@dataclass(frozen=True)
class Grid:
    memory: Axis
    rate: Axis  # Either epsilon or epsilon_m2.
    game: Axis
    agents: Axis
    seed: Axis
    start: tuple[float, float, float]
    intervals: tuple[float, ...]  # One for each memory, like `samples`.
    samples: tuple[int, ...]

    @property
    def axes(self) -> tuple[Axis, ...]:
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

    def epsilon(self, memory: int, rate: float) -> float:
        return rate / memory**2 if self.rate.name == "epsilon_m2" else rate

    def cohort(self, memory: int, agents: int, seed: int) -> Cohort:
        """The cohort at these positions along the three axes."""
        return Cohort(
            self.memory.values[memory],
            self.agents.values[agents],
            self.seed.values[seed],
            self.start,
            self.intervals[memory],
            self.samples[memory],
        )

    def rows(self, begin: int = 0, end: int | None = None) -> NDArray[np.int64]:
        """A stretch of the rows in playing order, which does not depend on the order of lists.

        A cohort's runs are adjacent, and long memories come first because they take longest.
        """
        memory, rate, game, agents, seed = self._descending
        lengths = [len(order) for order in (memory, agents, seed, rate, game)]
        m, a, s, r, g = np.unravel_index(
            np.arange(begin, self.size if end is None else end), lengths
        )
        return np.ravel_multi_index((memory[m], rate[r], game[g], agents[a], seed[s]), self.shape)

    @cached_property
    def _descending(self) -> list[NDArray[np.int64]]:
        keys = [axis.values for axis in self.axes]
        keys[2] = tuple(game.exact for game in self.game.values)
        return [np.argsort(key)[::-1] for key in keys]

    def lengths(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """The number of samples in each of these rows."""
        return np.take(self.samples, np.unravel_index(rows, self.shape)[0])

    def work(self, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        """`Cohort.work` for each of these rows."""
        memory, _, _, agents, _ = np.unravel_index(rows, self.shape)
        return np.asarray(self._work_per_agent[memory] * np.take(self.agents.values, agents))

    @cached_property
    def _work_per_agent(self) -> NDArray[np.float64]:
        return np.array(
            [self.cohort(m, 0, 0)._replace(agents=1).work for m in range(self.shape[0])]
        )

    def cohorts(self, rows: NDArray[np.int64]) -> Iterator[tuple[Cohort, list[Run]]]:
        """The runs in these rows, with neighbours of the same cohort grouped."""
        for begin in range(0, len(rows), 2**14):  # In pieces, to keep Python objects few.
            piece = rows[begin : begin + 2**14]
            memory, rate, game, agents, seed = (
                positions.tolist() for positions in np.unravel_index(piece, self.shape)
            )
            members: dict[tuple[int, int, int], list[Run]] = {}
            for row, m, r, g, a, s in zip(
                piece.tolist(), memory, rate, game, agents, seed, strict=True
            ):
                epsilon = self.epsilon(self.memory.values[m], self.rate.values[r])
                members.setdefault((m, a, s), []).append(Run(row, epsilon, self.game.values[g]))
            yield from ((self.cohort(*place), runs) for place, runs in members.items())


def make_grid(
    *,
    memory: object,
    payoffs: object,
    agents: object,
    epsilon: object = None,
    epsilon_m2: object = None,
    duration: object = None,
    periods: object = None,
    interval: object = None,
    seed: object = 0,
    start: object = DEFAULT_START,
) -> Grid:
    """Check the parameters of `simulate`, raising ValueError or TypeError at the first bad one."""
    _require_one(epsilon=epsilon, epsilon_m2=epsilon_m2)
    _require_one(duration=duration, periods=periods)
    axes = (
        _axis("memory", memory, partial(values.whole, least=1, most=values.MAX_MEMORY)),
        _axis("epsilon", epsilon, values.learning_rate)
        if epsilon is not None
        else _axis("epsilon_m2", epsilon_m2, values.not_negative),
        _games(payoffs),
        _axis("agents", agents, partial(values.whole, least=2, most=values.MAX_AGENTS)),
        _axis("seed", seed, partial(values.whole, least=0, most=values.MAX_SEED)),
    )
    runs = math.prod(len(axis.values) for axis in axes)
    if runs > values.MAX_RUNS:
        factors = " × ".join(f"{len(axis.values):,} ({axis.name})" for axis in axes if axis.listed)
        raise ValueError(f"{factors} makes {runs:,} runs; the limit is {values.MAX_RUNS:,}")

    most_agents = max(axes[3].values)
    intervals, samples = zip(
        *(_schedule(m, most_agents, duration, periods, interval) for m in axes[0].values),
        strict=True,
    )
    grid = Grid(*axes, values.strategy("start", start), intervals, samples)
    if epsilon_m2 is not None:
        _check_derived_epsilon(grid)
    return grid


def _require_one(**options: object) -> None:
    given = [name for name, value in options.items() if value is not None]
    if len(given) != 1:
        problem = "both are" if given else "neither is"
        raise TypeError(f"give either {' or '.join(options)}; {problem} given")


def _axis(name: str, value: Any, check: Callable[[str, Any], Hashable]) -> Axis:
    if values.is_list(value):
        return Axis(name, values.distinct(name, value, check), listed=True)
    return Axis(name, (check(name, value),), listed=False)


def _games(payoffs: Any) -> Axis:
    if values.is_list(payoffs):
        payoffs = list(values.plain(payoffs))
    if is_one_game(payoffs):
        return Axis("game", (as_game("payoffs", payoffs),), listed=False)
    games = values.distinct("payoffs", payoffs, as_game)
    values.distinct("payoffs", games, lambda _, game: f"the name {game.label!r}")
    return Axis("game", games, listed=True)


def _schedule(
    memory: int, agents: int, duration: object, periods: object, interval: object
) -> tuple[float, int]:
    """The time between samples, and their number."""
    # No cycle is shorter than the memory, so the default gives each at least four samples.
    step = float(max(1, memory // 4)) if interval is None else values.positive("interval", interval)
    if duration is not None:
        length = values.positive("duration", duration)
        asked = f"duration {length:g}"
    else:
        length = values.positive("periods", periods) * onset_period(memory)
        asked = f"periods {periods} (a duration of {length:g} at memory {memory})"

    steps = length / step * (1 + 1e-12)  # So that 0.3 holds three steps of 0.1.
    if steps < 1:
        raise ValueError(f"{asked} is shorter than interval {step:g}; it must hold at least one")
    if steps >= values.MAX_SAMPLES:
        raise ValueError(
            f"{asked} at interval {step:g} makes {steps:.3g} samples, {24 * steps / 1e9:,.0f} GB, "
            f"in a run; the limit is {values.MAX_SAMPLES:.0e} samples"
        )
    if agents * length / 2 > values.MAX_PAIRINGS:
        raise ValueError(
            f"{asked} with {agents:,} agents makes {agents * length / 2:.3g} pairings in a run; "
            f"the limit is {values.MAX_PAIRINGS:.0e}"
        )
    return step, int(steps) + 1


def _check_derived_epsilon(grid: Grid) -> None:
    rates = [rate for rate in grid.rate.values if rate] or [0.0]
    memories = grid.memory.values
    for memory, rate in (min(memories), max(rates)), (max(memories), min(rates)):
        name = f"epsilon (from epsilon_m2 {rate:g} at memory {memory})"
        values.learning_rate(name, grid.epsilon(memory, rate))
