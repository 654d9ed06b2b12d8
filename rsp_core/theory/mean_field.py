"""The delay equations, as users call them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.model import labels, values
from rsp_core.model.arrays import Floats
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, WEIGHT_BYTES, Grid, make_grid
from rsp_core.model.space import make_space, memory_or_population, rate_axis
from rsp_core.runtime import machine
from rsp_core.runtime.progress import Report, progress
from rsp_core.runtime.threads import Task, run_all, thread_count
from rsp_core.theory import delay
from rsp_core.theory.equations import System, check_form
from rsp_core.theory.onset import critical_epsilons


def mean_field(
    *,
    memory: int | Iterable[int] | None = None,
    population: Mapping[int, int] | Iterable[Any] | None = None,
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    epsilon_ratio: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    duration: float | None = None,
    periods: float | None = None,
    interval: float | None = None,
    start: Iterable[float] = DEFAULT_START,
    form: str = "agents",
    tolerance: float = delay.TOLERANCE,
    workers: int | None = None,
) -> xr.Dataset:
    """Solve the delay equations of an infinite population.

    Parameters
    ----------
    population : A fixed mix, as for `evolve`, in place of `memory`. Only its shares matter.
    form : "agents", which follows the simulated agents, or "paper", equations 28 and 29.
    tolerance : Steps are shortened until no weight, at any sample, changes by more than this.

    The others are as for `simulate`. Before time 0, the weights are `start`.

    Returns
    -------
    A dataset with `weight(..., time, move)`, laid out like that of `simulate`.

    Raises
    ------
    ConvergenceError : If the tolerance cannot be met.
    """
    form, threads = check_form(form), thread_count(workers)
    allowed = "a number from 1e-11 to 0.1"
    tolerance = values.number("tolerance", tolerance, allowed, lambda x: 1e-11 <= x <= 0.1)
    rate = rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2, epsilon_ratio=epsilon_ratio)
    grid = make_grid(
        make_space(memory_or_population(memory, population), payoffs, rate),
        partial(critical_epsilons, form=form),
        duration=duration,
        periods=periods,
        interval=interval,
        start=start,
    )
    delay.check_steps(grid)
    threads = min(threads, grid.size)
    coarser = threads * WEIGHT_BYTES * max(grid.samples)
    remedy = "a longer interval, a shorter duration or fewer runs"
    machine.require_memory(0, grid.trajectory_bytes + coarser, remedy)
    with progress("Solving", grid.size) as report:
        return solutions(grid, form, tolerance, threads, report)


def solutions(grid: Grid, form: str, tolerance: float, threads: int, report: Report) -> xr.Dataset:
    outputs = grid.blank_trajectories()
    run_all(_tasks(grid, form, tolerance, outputs["weight"]), threads, report)
    return labels.trajectories(grid, outputs).assign_attrs(form=form)


def _tasks(grid: Grid, form: str, tolerance: float, weights: Floats) -> Iterator[Task]:
    start = np.array(grid.start) / sum(grid.start)
    by_memory = weights.reshape(*grid.shape[:3], *weights.shape[1:])
    for memory, interval, samples, block in zip(
        grid.memory.values, grid.intervals, grid.samples, by_memory, strict=True
    ):
        for game, runs in zip(grid.game.values, block.swapaxes(0, 1), strict=True):
            system = System.of(memory, game, form)
            for epsilon, run in zip(grid.epsilons(memory, game), runs, strict=True):
                problem = delay.Problem(system, epsilon, start, interval, tolerance)
                yield delay.solve(problem, run[:samples])
