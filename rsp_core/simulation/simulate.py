"""The agent simulation, as users call it."""

from collections.abc import Iterable
from typing import Any

import xarray as xr

from rsp_core.model import labels
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, make_grid
from rsp_core.model.space import agents_axis, make_space, memory_axis, rate_axis, seed_axis
from rsp_core.runtime.threads import thread_count
from rsp_core.simulation.engine import play_grid
from rsp_core.theory.onset import critical_epsilons


def simulate(
    *,
    memory: int | Iterable[int],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    epsilon_ratio: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    agents: int | Iterable[int],
    duration: float | None = None,
    periods: float | None = None,
    interval: float | None = None,
    seed: int | Iterable[int] = 0,
    start: Iterable[float] = DEFAULT_START,
    follow: int | Iterable[int] | None = None,
    workers: int | None = None,
) -> xr.Dataset:
    """Simulate agents who learn from the last moves played against them.

    A list, range or array becomes a dimension, and every combination is run. A run's result
    depends only on its own parameters and seed. Runs that share a seed are correlated, so take
    error bars over seeds.

    Parameters
    ----------
    memory : How many of its opponents' moves each agent remembers, m.
    epsilon : The learning rate ε, in [0, 1].
    epsilon_m2 : ε·m², in place of `epsilon`.
    epsilon_ratio : ε/ε_c, in place of `epsilon`, with ε_c from `hopf` for each memory and game.
    payoffs : (α, β, γ), a `Game`, or a list of either, which becomes the dimension `game`.
    agents : The size of the population.
    duration : The time to simulate. Each agent plays once per unit of time, on average.
    periods : The duration in units of ¾√(3πm³), in place of `duration`.
    interval : The time between samples: by default m // 4, and at least 1.
    seed : A whole number from 0.
    start : Every agent's first weights on rock, scissors and paper. Memories are drawn from it.
    follow : Agents to report on, numbered from 0. Following them does not change the runs.
    workers : The number of threads: by default, every core that this process may use.

    Returns
    -------
    A dataset with `weight(..., time, move)`, the population's mean strategy. If the sample times
    differ between memories, the dimension is `sample`, and shorter runs end in NaN.

    With `follow`, also `strategy(..., time, agent, move)`, and `remembered_move` and
    `remembered_time` by `(..., time, agent, recency)`, newest first. Moves from the start have no
    time.
    """
    threads = thread_count(workers)
    rate = rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2, epsilon_ratio=epsilon_ratio)
    sizes, seeds = agents_axis(agents), seed_axis(seed)
    grid = make_grid(
        make_space(memory_axis(memory), payoffs, rate, sizes, seeds, follow=follow),
        critical_epsilons,
        duration=duration,
        periods=periods,
        interval=interval,
        start=start,
    )
    return labels.trajectories(grid, play_grid(grid, threads))
