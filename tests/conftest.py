import json

import pytest
from hypothesis import settings

import rsp_core as rsp
from rsp_core.runtime.pace import Pace
from rsp_core.runtime.ranks import Team
from rsp_core.sweep.calculations import write_calculation
from rsp_core.sweep.catalogue import read_catalogue
from rsp_core.sweep.config import read_config
from rsp_core.sweep.merge import merge
from rsp_core.sweep.plan import load_plan, make_plan
from rsp_core.sweep.shard import run_job
from rsp_core.sweep.workers import Workers

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def simulate():
    """`rsp.simulate` on a short run, with any parameters replaced."""
    short = {"memory": 10, "epsilon": 0.05, "payoffs": (2, 1, 1), "agents": 20, "duration": 100}
    return lambda **changes: rsp.simulate(**{**short, **changes})


@pytest.fixture
def evolve():
    """The same for `rsp.evolve`."""
    short = {"population": {4: 12, 12: 8}, "epsilon": 0.05, "payoffs": (2, 1, 1), "duration": 100}
    return lambda **changes: rsp.evolve(**{**short, "rho": 0.1, "kappa": 0.02, **changes})


@pytest.fixture
def write_config(tmp_path, monkeypatch):
    """Write a config of one small sweep, with any keys replaced, in an empty working directory."""
    monkeypatch.chdir(tmp_path)

    def write(name="small", checkpoint_seconds=300, **changes):
        sweep = {"memory": 10, "epsilon": 0.1, "payoffs": [2, 1, 1], "agents": 20, "duration": 1000}
        sweep = {key: value for key, value in {**sweep, **changes}.items() if value is not None}
        path = tmp_path / "my.yaml"
        config = {"checkpoint_seconds": checkpoint_seconds, "sweeps": {name: sweep}}
        path.write_text(json.dumps(config, ensure_ascii=False))
        return path

    return write


def plan_for(path, **workers):
    config = read_config(path)
    stored = read_catalogue(config.layout).shards
    return make_plan(config, Workers(**workers), list(config.sweeps), stored)


def compute(path):
    """Make all of a config's results files in this process. Returns the plan."""
    plan = load_plan(plan_for(path, slots=3).freeze())
    for job in plan.jobs:
        run_job(plan, job, Pace(plan.config.checkpoint_seconds), Team())
    for name in plan.shards:
        (merge if name in plan.config.sweeps else write_calculation)(plan, name)
    return plan


@pytest.fixture
def plan_sweep(write_config):
    """Plan such a sweep. `workers` holds any of their settings."""
    return lambda workers=(), **changes: plan_for(write_config(**changes), **dict(workers))


@pytest.fixture
def small_pieces(monkeypatch):
    """Several shards, groups and slabs, at a small size."""
    monkeypatch.setattr("rsp_core.sweep.workers._LEAST_LOCAL_SECONDS", 0)
    monkeypatch.setattr("rsp_core.sweep.group._MOST_RUNS", 7)
    monkeypatch.setattr("rsp_core.sweep.shard_files._SLAB_NUMBERS", 2000)
    monkeypatch.setattr("rsp_core.analysis.slabs._SLAB_NUMBERS", 10_000)


@pytest.fixture
def run_sweep(write_config):
    """Plan, compute and merge such a sweep."""
    return lambda name="small", **changes: compute(write_config(name, **changes))


@pytest.fixture
def run_config(write_config):
    """The same for a whole config, given by its keys."""

    def run(**config):
        path = write_config()
        path.write_text(json.dumps(config, ensure_ascii=False))
        return compute(path)

    return run
