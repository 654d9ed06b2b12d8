"""Dividing sweeps into shards of similar cost. The division does not depend on the machine."""

import math
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from rsp_core.kernel.builds import BUILDS
from rsp_core.model.grid import Grid
from rsp_core.model.values import not_negative
from rsp_core.runtime.progress import progress
from rsp_core.sweep import store
from rsp_core.sweep.config import Config
from rsp_core.sweep.sections import Sweep

MOST_SHARDS = 2000
_LANES = max(build.lanes for build in BUILDS)
# Rough costs in seconds: of a pairing in all lanes, of measuring a sample, and of handling a
# batch and a run. They only balance the shards.
_PAIRING, _SAMPLE, _BATCH, _RUN = 8e-9, 2e-8, 1e-4, 2e-5


class Shard(NamedTuple):
    """A job's runs, `grid.rows(begin, end)`, named by a hash of their parameters."""

    name: str
    begin: int
    end: int


class Plan(BaseModel):
    """Everything that jobs need. They read this and never the config, which may be edited."""

    config: Config
    shards: dict[str, list[Shard]]  # For every results file. One of theory alone has none.
    # ε_c for sweeps with epsilon_ratio. Another machine could round it to other runs.
    critical: dict[str, list[float]]

    @property
    def layout(self) -> store.Layout:
        return self.config.layout

    def find(self, name: str) -> tuple[Sweep, Shard]:
        return next(
            (self.config.sweeps[sweep], shard)
            for sweep, shards in self.shards.items()
            for shard in shards
            if shard.name == name
        )

    def freeze(self) -> Path:
        text = self.model_dump_json(exclude_unset=True).encode()
        path = self.layout.stored("plans", f"{store.digest(text).hex()}.json")
        with store.atomically(path) as draft:
            draft.write_bytes(text)
        return path


def make_plan(config: Config) -> Plan:
    sweeps = config.sweeps
    return Plan(
        config=config,
        shards={name: _shards(sweeps[name]) if name in sweeps else [] for name in config.requests},
        critical={name: list(sweep.grid.critical.values()) for name, sweep in sweeps.items()},
    )


def load_plan(path: Path) -> Plan:
    plan = Plan.model_validate_json(path.read_bytes())
    for name, critical in plan.critical.items():
        plan.config.sweeps[name].pin_onsets(critical)
    return plan


def _shards(sweep: Sweep) -> list[Shard]:
    grid = sweep.grid
    discard = None if sweep.discard is None else not_negative("discard", sweep.discard).hex()
    settings = f"{store.VERSIONS} {discard} {sweep.move} {sweep.trajectories}"
    settings += f" {grid.memories}" if grid.evolving else ""
    settings += f" following {grid.followed} {grid.memories[-1]}" if grid.followed else ""
    shards = []
    with progress("Planning", grid.size) as report:
        for begin, end in pairwise(_cuts(grid)):
            keys = np.sort(store.run_keys(grid, grid.rows(begin, end)))
            shards.append(Shard(store.digest(settings.encode() + keys.tobytes()).hex(), begin, end))
            report(end - begin)
    return shards


def _cuts(grid: Grid) -> list[int]:
    """Where shards begin and end in playing order. No cut divides a full vector of lanes."""
    # Runs under selection play alone.
    cohort = 1 if grid.evolving else len(grid.rate.values) * len(grid.game.values)
    starts = np.add.outer(np.arange(0, grid.size, cohort), np.arange(0, cohort, _LANES)).ravel()
    rows = grid.rows()[starts]
    runs = np.diff(starts, append=grid.size)
    cost = _BATCH + grid.work(rows) * _PAIRING + runs * (_RUN + grid.lengths(rows) * _SAMPLE)

    # As many shards as each takes seconds: few on a laptop, where starting a job costs most, and
    # many for a cluster. Multiples of four divide evenly between cores.
    count = math.sqrt(cost.sum())
    count = math.ceil(count) if count <= 2 else min(MOST_SHARDS, 4 * math.ceil(count / 4))
    middles = np.cumsum(cost) - cost / 2
    _, firsts = np.unique((middles * count / cost.sum()).astype(int), return_index=True)
    return [*starts[firsts].tolist(), grid.size]
