import json

import pytest
from hypothesis import settings

import rsp_core as rsp
from rsp_core.sweep.calculations import write_calculation
from rsp_core.sweep.config import read_config
from rsp_core.sweep.merge import merge
from rsp_core.sweep.plan import load_plan, make_plan
from rsp_core.sweep.shard import write_shard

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

    def write(name="small", **changes):
        sweep = {"memory": 10, "epsilon": 0.1, "payoffs": [2, 1, 1], "agents": 20, "duration": 1000}
        sweep = {key: value for key, value in {**sweep, **changes}.items() if value is not None}
        path = tmp_path / "my.yaml"
        path.write_text(json.dumps({"sweeps": {name: sweep}}, ensure_ascii=False))
        return path

    return write


def compute(path):
    """Make all of a config's results files in this process. Returns the plan."""
    plan = load_plan(make_plan(read_config(path)).freeze())
    for name, shards in plan.shards.items():
        for shard in shards:
            write_shard(*plan.find(shard.name), plan.layout.shard(shard.name))
        merge(plan, name) if shards else write_calculation(plan.config, name)
    return plan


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
