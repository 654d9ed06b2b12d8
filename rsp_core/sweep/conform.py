"""Fitting stored runs to a sweep whose list of memories is not the one that they were run with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rsp_core.analysis import survival
from rsp_core.model.grid import Grid
from rsp_core.sweep.shard_files import Form, Runs

_NO_AGENTS = {"headcount": 0.0, "score": np.nan}


def conform(runs: Runs, form: Form, grid: Grid) -> Runs:
    if grid.evolving and form.memories != grid.memories:
        return _by_memory(runs, form, grid)
    if grid.followed and form.slots != grid.memories[-1]:
        return _by_slot(runs, form, grid)
    return runs


def _by_memory(runs: Runs, form: Form, grid: Grid) -> Runs:
    """A memory that only one of the two lists has no agents in these runs."""
    picks = [form.memories.index(m) if m in form.memories else -1 for m in grid.memories]
    nobody = np.full((1, 1), _NO_AGENTS["headcount"]), np.full((1, 1), _NO_AGENTS["score"])
    fates = survival.measure_survival(*nobody, 1, np.zeros(1), 0)
    columns = {name: _pick(runs.columns[name], picks, fill.item()) for name, fill in fates.items()}
    trajectories = {
        name: [_pick(run, picks, _NO_AGENTS[name]) for run in arrays]
        for name, arrays in runs.trajectories.items()
        if name in _NO_AGENTS
    }
    return Runs(runs.columns | columns, runs.trajectories | trajectories)


def _by_slot(runs: Runs, form: Form, grid: Grid) -> Runs:
    """Slots beyond a run's own memory are NaN."""
    picks = [
        agent * form.slots + slot if slot < form.slots else -1
        for agent in range(len(grid.followed))
        for slot in range(grid.memories[-1])
    ]
    trajectories = {
        name: [_pick(run, picks, np.nan) for run in runs.trajectories[name]]
        for name, shape in grid.trajectories.items()
        if "recency" in shape
    }
    return Runs(runs.columns, runs.trajectories | trajectories)


def _pick(array: NDArray[Any], columns: list[int], fill: float) -> NDArray[Any]:
    """These columns, with `fill` for each −1."""
    return np.where(np.less(columns, 0), fill, array[:, columns])
