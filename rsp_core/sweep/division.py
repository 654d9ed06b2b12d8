"""Finding the runs that a config lacks, and cutting them into shards of similar cost."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.builds import Build
from rsp_core.runtime.progress import progress
from rsp_core.sweep import costs, store
from rsp_core.sweep.catalogue import Stored, locate
from rsp_core.sweep.config import Config
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import Form, shard_name
from rsp_core.sweep.workers import MOST_JOBS, Workers


class Lack(NamedTuple):
    """What a sweep must compute, in playing order, as stretches that each fill a vector."""

    stored: int
    rows: NDArray[np.int64]
    keys: store.Keys
    starts: NDArray[np.int64]
    seconds: NDArray[np.float64]
    lenders: list[str]  # Other sweeps, which are about to compute the rest.


def find_lacks(
    config: Config, names: list[str], shards: list[Stored], builds: list[Build]
) -> dict[str, Lack]:
    """A run that several sweeps share falls to one of them, with trajectories if any needs them."""
    lanes, lacks = max(build.lanes for build in builds), {}
    promised: dict[str, Stored] = {}
    with progress("Planning", sum(config.sweeps[name].grid.size for name in names)) as report:
        for name in sorted(names, key=lambda name: not config.sweeps[name].trajectories):
            sweep = config.sweeps[name]
            rows = sweep.grid.rows()
            keys = store.run_keys(sweep.grid, rows)
            lenders = dict(enumerate(promised, len(shards)))
            which = locate(sweep, keys, [*shards, *promised.values()]).which
            stored = np.count_nonzero((which >= 0) & (which < len(shards)))
            waits = [lenders[n] for n in np.unique(which[which >= len(shards)]).tolist()]

            _, firsts = np.unique(
                keys[which < 0], return_index=True
            )  # Mixes may differ only in empty memories.
            own = np.flatnonzero(which < 0)[np.sort(firsts)]
            starts, seconds = _vectors(sweep, own, rows[own], lanes)
            lacks[name] = Lack(int(stored), rows[own], keys[own], starts, seconds, waits)
            form = Form.of(sweep)
            path = config.layout.shards / shard_name(sweep, form, keys[own])
            promised[name] = Stored(path, form, lacks[name].keys)
            report(len(rows))
    return {name: lacks[name] for name in names}


def _vectors(
    sweep: Sweep, places: NDArray[np.int64], rows: NDArray[np.int64], lanes: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Where each vector begins among the runs at these places in playing order, and its cost."""
    grid = sweep.grid
    if not len(rows):
        return np.zeros(0, np.int64), np.zeros(0)
    # Runs under selection play alone.
    cohorts = places // (1 if grid.evolving else len(grid.rate.values) * len(grid.game.values))
    within = np.arange(len(rows)) - np.searchsorted(cohorts, cohorts)
    starts = np.flatnonzero(within % lanes == 0)
    return starts, costs.vector_seconds(sweep, rows[starts], np.diff(starts, append=len(rows)))


def cut(lack: Lack, workers: Workers, job_seconds: float) -> Iterator[list[tuple[slice, float]]]:
    """For each job, the stretch of `lack.rows` in each of its shards, and the time that takes."""
    if not len(lack.rows):
        return
    bounds = np.append(lack.starts, len(lack.rows)).tolist()
    total = lack.seconds.sum()
    jobs = min(MOST_JOBS, math.ceil(total / job_seconds - 1e-6))
    for first, last in _even(lack.seconds, max(1, jobs)):
        own = lack.seconds[first:last]
        yield [
            (slice(bounds[first + begin], bounds[first + end]), float(own[begin:end].sum()))
            for begin, end in _even(own, workers.shards_per_job(own.sum(), total))
        ]


def _even(cost: NDArray[np.float64], parts: int) -> Iterator[tuple[int, int]]:
    """At most this many stretches, of similar cost."""
    middles = np.cumsum(cost) - cost / 2
    _, firsts = np.unique((middles * parts / cost.sum()).astype(int), return_index=True)
    return pairwise([*firsts.tolist(), len(cost)])
