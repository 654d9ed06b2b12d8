"""The agent simulation, as users call it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.model import values
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, make_grid
from rsp_core.simulation import labels, machine, packing
from rsp_core.simulation.engine import play_all
from rsp_core.simulation.progress import progress

MAX_WORKERS = 4096


def simulate(
    *,
    memory: int | Iterable[int],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    agents: int | Iterable[int],
    duration: float | None = None,
    periods: float | None = None,
    interval: float | None = None,
    seed: int | Iterable[int] = 0,
    start: Iterable[float] = DEFAULT_START,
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
    payoffs : (α, β, γ), a `Game`, or a list of either, which becomes the dimension `game`.
    agents : The size of the population.
    duration : The time to simulate. Each agent plays once per unit of time, on average.
    periods : The duration in units of ¾√(3πm³), in place of `duration`.
    interval : The time between samples: by default m // 4, and at least 1.
    seed : A whole number from 0.
    start : Every agent's first weights on rock, scissors and paper. Memories are drawn from it.
    workers : The number of threads: by default, every core that this process may use.

    Returns
    -------
    A dataset with `weight(..., time, move)`, the population's mean strategy. If the sample times
    differ between memories, the dimension is `sample`, and shorter runs end in NaN.
    """
    grid = make_grid(
        memory=memory,
        epsilon=epsilon,
        epsilon_m2=epsilon_m2,
        payoffs=payoffs,
        agents=agents,
        duration=duration,
        periods=periods,
        interval=interval,
        seed=seed,
        start=start,
    )
    threads = (
        machine.cores() if workers is None else values.whole("workers", workers, 1, MAX_WORKERS)
    )
    samples = max(grid.samples)
    state = packing.state_bytes(grid)
    spare = packing.require_memory(
        state,
        packing.SAMPLE_BYTES * samples * (grid.size + len(grid.samples)),  # With room for times.
        "a longer interval, a shorter duration or fewer runs, or use `rsp run`",
    )
    threads = min(threads, grid.size, spare // state)

    weights = np.empty((grid.size, samples, 3))
    for runs, length in zip(np.split(weights, len(grid.samples)), grid.samples, strict=True):
        runs[:, length:] = np.nan
    rows = grid.rows()
    with progress("Simulating", grid.work(rows).sum()) as report:
        play_all(packing.pack(grid.cohorts(rows), spare // (2 * threads)), weights, threads, report)

    result = labels.with_times(labels.parameters(grid), grid)
    result["weight"] = xr.Variable(
        (*grid.sizes, labels.time_dimension(grid), "move"),
        weights.reshape(*grid.sizes.values(), samples, 3),
        {"long_name": labels.LONG_NAMES["weight"]},
    )
    return result
