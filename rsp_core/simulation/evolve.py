"""Mixed memories under selection, as users call them."""

from collections.abc import Iterable, Mapping
from typing import Any

import xarray as xr

from rsp_core.model import labels
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, make_grid
from rsp_core.model.space import make_space, population_axis, rate_axis, seed_axis, selection_axes
from rsp_core.runtime.threads import thread_count
from rsp_core.simulation.engine import play_grid
from rsp_core.theory.onset import critical_epsilons


def evolve(
    *,
    population: Mapping[int, int] | Iterable[Any],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    epsilon_ratio: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    rho: float | Iterable[float],
    kappa: float | Iterable[float],
    duration: float | None = None,
    periods: float | None = None,
    interval: float | None = None,
    seed: int | Iterable[int] = 0,
    start: Iterable[float] = DEFAULT_START,
    workers: int | None = None,
    memory: None = None,
    agents: None = None,
) -> xr.Dataset:
    """Simulate agents of several memory lengths, who copy those with higher scores.

    Parameters
    ----------
    population : The head count of each memory at the start, such as {10: 199, 100: 1}. A list of
        those becomes the dimension `mix`. It replaces `memory` and `agents`, which are refused.
    rho : After a pairing, score ← (1 − ρ) score + ρ · payoff. Scores start at 0.
    kappa : The chance that the one with the lower score then becomes a copy of the other, and both
        take the mean of their scores. With 0 the mix is fixed.

    The others are as for `simulate`. `epsilon_m2`, `periods` and the default `interval` use the
    population's longest memory, and `epsilon_ratio` the onset of its mix at the start.

    Returns
    -------
    A dataset with `headcount(..., time, memory)`, `score(..., time, memory)`, which is the mean
    per agent and NaN where there are none, and `weight(..., time, move)`.
    """
    threads = thread_count(workers)
    space = make_space(
        population_axis(population, memory=memory, agents=agents),
        payoffs,
        rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2, epsilon_ratio=epsilon_ratio),
        seed=seed_axis(seed),
        selection=selection_axes(rho, kappa),
    )
    grid = make_grid(
        space, critical_epsilons, duration=duration, periods=periods, interval=interval, start=start
    )
    return labels.trajectories(grid, play_grid(grid, threads))
