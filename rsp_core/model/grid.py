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
from rsp_core.model.population import Memory, Selection, describe, longest
from rsp_core.model.scales import onset_period
from rsp_core.model.space import Critical, Space, placed, require_one

DEFAULT_START = (0.4, 0.3, 0.3)
WEIGHT_BYTES = 3 * 8
# The places in `Space.axes`, slowest first: memory, agents and seed, which make a cohort.
_PLAYING = 0, 3, 6, 1, 2, 4, 5

# The runs' trajectories by name, each by (run, sample, column).
type Trajectories = dict[str, NDArray[np.float64]]


class Run(NamedTuple):
    """A run within its cohort. `row` is its place in the flattened grid."""

    row: int
    epsilon: float
    game: Game
    selection: Selection  # Of two Nones, unless the runs evolve.


@dataclass(frozen=True)
class Grid(Space):
    start: tuple[float, float, float]
    intervals: tuple[float, ...]  # One for each memory, like `samples`.
    samples: tuple[int, ...]

    @property
    def trajectory_bytes(self) -> int:
        """What all the runs take in memory, with room for times and for whole head counts."""
        counts = 8 * self.columns.get("headcount", 0) * self.size
        return max(self.samples) * (self.sample_bytes * (self.size + len(self.samples)) + counts)

    def blank_trajectories(self) -> Trajectories:
        """For every row. They are NaN after the end of each shorter run."""
        blank = self.empty_trajectories(self.size, max(self.samples))
        for array in blank.values():
            for runs, length in zip(np.split(array, len(self.samples)), self.samples, strict=True):
                runs[:, length:] = np.nan
        return blank

    def empty_trajectories(self, runs: int, samples: int) -> Trajectories:
        return {name: np.empty((runs, samples, width)) for name, width in self.columns.items()}

    def cohort(self, memory: int, agents: int, seed: int) -> Cohort:
        """The cohort at these positions along the three axes."""
        length, size, counts = self.memory.values[memory], self.agents.values[agents], []
        if self.evolving:
            present = length.present
            length, size = max(present), length.agents
            counts = [(each, present.get(each, 0)) for each in self.memories]
        times = self.intervals[memory], self.samples[memory]
        own_seed = self.seed.values[seed]
        return Cohort(length, size, own_seed, self.start, *times, tuple(counts), self.followed)

    def rows(self, begin: int = 0, end: int | None = None) -> NDArray[np.int64]:
        """A stretch of the rows in playing order, which does not depend on the order of lists.

        A cohort's runs are adjacent, and long memories come first because they take longest.
        """
        places = np.unravel_index(
            np.arange(begin, self.size if end is None else end), [self.shape[a] for a in _PLAYING]
        )
        by_axis = dict(zip(_PLAYING, places, strict=True))
        return np.ravel_multi_index(
            [order[by_axis[axis]] for axis, order in enumerate(self._descending)], self.shape
        )

    @cached_property
    def _descending(self) -> list[NDArray[np.int64]]:
        keys = [axis.values for axis in self.axes]
        keys[2] = tuple(game.exact for game in self.game.values)
        if self.mixed:
            keys[0] = tuple(mix.label for mix in self.memory.values)
        return [np.argsort(key)[::-1] for key in keys]

    def lengths(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """The number of samples in each of these rows."""
        return np.take(self.samples, np.unravel_index(rows, self.shape)[0])

    def work(self, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        """`Cohort.work` for each of these rows."""
        memory, _, _, agents, *_ = np.unravel_index(rows, self.shape)
        per_agent, first_size = self._scales[memory].T
        size = first_size if self.evolving else np.take(self.agents.values, agents)
        return np.asarray(per_agent * size)

    @cached_property
    def _scales(self) -> NDArray[np.float64]:
        """For each memory or population, the work per agent and the first number of agents."""
        cohorts = (self.cohort(m, 0, 0) for m in range(self.shape[0]))
        return np.array([(cohort._replace(agents=1).work, cohort.agents) for cohort in cohorts])

    def cohorts(self, rows: NDArray[np.int64]) -> Iterator[tuple[Cohort, list[Run]]]:
        """The runs in these rows, with neighbours of the same cohort grouped."""
        selections = [[Selection(r, k) for k in self.kappa.values] for r in self.rho.values]
        for begin in range(0, len(rows), 2**14):  # In pieces, to keep Python objects few.
            piece = rows[begin : begin + 2**14]
            positions = (along.tolist() for along in np.unravel_index(piece, self.shape))
            members: dict[tuple[int, int, int], list[Run]] = {}
            for row, m, r, g, a, rho, kappa, s in zip(piece.tolist(), *positions, strict=True):
                played = self.game.values[g]
                epsilon = self.epsilon(self.memory.values[m], self.rate.values[r], played)
                run = Run(row, epsilon, played, selections[rho][kappa])
                members.setdefault((m, a, s), []).append(run)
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
    sizes = space.most_agents, space.sample_bytes
    intervals, samples = zip(
        *(_schedule(m, *sizes, duration, periods, interval) for m in space.memory.values),
        strict=True,
    )
    weights = values.strategy("start", start)
    onsets = placed(space, critical).critical
    return Grid(*space.axes, onsets, weights, intervals, samples, followed=space.followed)


def _schedule(
    memory: Memory,
    agents: int,
    sample_bytes: int,
    duration: object,
    periods: object,
    interval: object,
) -> tuple[float, int]:
    """The time between samples, and their number."""
    # No cycle is shorter than the memory, so the default gives each at least four samples.
    default = float(max(1, longest(memory) // 4))
    step = default if interval is None else values.positive("interval", interval)
    if duration is not None:
        length = values.positive("duration", duration)
        asked = f"duration {length:g}"
    else:
        length = values.positive("periods", periods) * onset_period(longest(memory))
        asked = f"periods {periods} (a duration of {length:g} at {describe(memory)})"

    steps = length / step * (1 + 1e-12)  # So that 0.3 holds three steps of 0.1.
    if steps < 1:
        raise ValueError(f"{asked} is shorter than interval {step:g}; it must hold at least one")
    if steps >= values.MAX_SAMPLES:
        raise ValueError(
            f"{asked} at interval {step:g} makes {steps:.3g} samples, "
            f"{sample_bytes * steps / 1e9:,.0f} GB, in a run; "
            f"the limit is {values.MAX_SAMPLES:.0e} samples"
        )
    if agents * length / 2 > values.MAX_PAIRINGS:
        raise ValueError(
            f"{asked} with {agents:,} agents makes {agents * length / 2:.3g} pairings in a run; "
            f"the limit is {values.MAX_PAIRINGS:.0e}"
        )
    return step, int(steps) + 1
