"""A space of parameters with a start and sample times: a grid of runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.model import values
from rsp_core.model.cohort import Cohort
from rsp_core.model.game import Game
from rsp_core.model.scales import onset_period
from rsp_core.model.space import Critical, Space, placed, require_one

DEFAULT_START = (0.4, 0.3, 0.3)
SAMPLE_BYTES = 3 * 8


class Run(NamedTuple):
    """A run within its cohort. `row` is its place in the flattened grid."""

    row: int
    epsilon: float
    game: Game


@dataclass(frozen=True)
class Grid(Space):
    start: tuple[float, float, float]
    intervals: tuple[float, ...]  # One for each memory, like `samples`.
    samples: tuple[int, ...]

    @property
    def trajectory_bytes(self) -> int:
        """What all the runs take in memory, with room for their times."""
        return SAMPLE_BYTES * max(self.samples) * (self.size + len(self.samples))

    def blank_weights(self) -> NDArray[np.float64]:
        """An array by (row, sample, move), which is NaN after the end of each shorter run."""
        weights = np.empty((self.size, max(self.samples), 3))
        for runs, length in zip(np.split(weights, len(self.samples)), self.samples, strict=True):
            runs[:, length:] = np.nan
        return weights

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
                played = self.game.values[g]
                epsilon = self.epsilon(self.memory.values[m], self.rate.values[r], played)
                members.setdefault((m, a, s), []).append(Run(row, epsilon, played))
            yield from ((self.cohort(*place), runs) for place, runs in members.items())


def make_grid(
    space: Space,
    critical: Critical,
    *,
    duration: object,
    periods: object,
    interval: object,
    start: object,
) -> Grid:
    """Check the times and the start, raising ValueError or TypeError at the first bad one."""
    require_one(duration=duration, periods=periods)
    most_agents = max(space.agents.values) or 0
    intervals, samples = zip(
        *(_schedule(m, most_agents, duration, periods, interval) for m in space.memory.values),
        strict=True,
    )
    weights = values.strategy("start", start)
    return Grid(*space.axes, placed(space, critical).critical, weights, intervals, samples)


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
            f"{asked} at interval {step:g} makes {steps:.3g} samples, "
            f"{SAMPLE_BYTES * steps / 1e9:,.0f} GB, in a run; "
            f"the limit is {values.MAX_SAMPLES:.0e} samples"
        )
    if agents * length / 2 > values.MAX_PAIRINGS:
        raise ValueError(
            f"{asked} with {agents:,} agents makes {agents * length / 2:.3g} pairings in a run; "
            f"the limit is {values.MAX_PAIRINGS:.0e}"
        )
    return step, int(steps) + 1
