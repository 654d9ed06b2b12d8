"""Jobs that are stopped again and again give the same bits, and repeat no work."""

import os
import shutil
from contextlib import suppress

import pytest
import xarray as xr

from rsp_core.kernel import batch
from rsp_core.runtime.pace import Pace, Stopped
from rsp_core.runtime.ranks import Team
from rsp_core.sweep.catalogue import read_catalogue
from rsp_core.sweep.merge import merge
from rsp_core.sweep.plan import discard_plans
from rsp_core.sweep.shard import run_job
from rsp_core.sweep.surplus import find_surplus

PLAIN = {"epsilon": {"from": 0.1, "to": 0.2, "points": 6}, "seed": [0, 1, 2]}
FOLLOWED = {**PLAIN, "follow": [2]}
MIXED = {"memory": None, "agents": None, "population": "4:12,12:8", "rho": 0.1, "kappa": [0, 0.02]}


class Steps(Team):
    """Counts a job's steps, and after so many does what a signal would."""

    def __init__(self, pace, most=None):
        self.pace, self.most, self.count = pace, most, 0

    def serve(self):
        self.count += 1
        self.pace.stopping = self.count == self.most


def attempt(plan, most=None):
    plan.freeze()
    steps = Steps(Pace(plan.config.checkpoint_seconds), most)
    with suppress(Stopped):
        run_job(plan, 1, steps.pace, steps)
    return steps.count


def result(plan):
    merge(plan, "small")
    return xr.load_dataset(plan.layout.result("small"))


@pytest.fixture
def unbroken(plan_sweep, monkeypatch):
    """The steps that a sweep takes when left alone, and its result."""
    monkeypatch.setattr(batch, "STEP", 3000)

    def run(**sweep):
        plan = plan_sweep(**sweep)
        found = attempt(plan), result(plan)
        shutil.rmtree("results")
        return found

    return run


@pytest.mark.parametrize("replan", [False, True], ids=["retried", "started again"])
@pytest.mark.parametrize("sweep", [PLAIN, FOLLOWED, MIXED])
def test_stops_cost_no_work(plan_sweep, unbroken, sweep, replan):
    steps, expected = unbroken(**sweep)
    plan, taken = plan_sweep(**sweep), []
    while not taken or taken[-1] == 5:
        plan = plan_sweep(**sweep) if replan else plan
        taken.append(attempt(plan, 5))
    assert len(taken) > 2
    assert 0 <= sum(taken) - steps <= 3  # A batch that had only filled its memories does so again.
    xr.testing.assert_identical(result(plan), expected)
    assert not list(plan.layout.checkpoints.iterdir())
    assert replan or len(list(plan.layout.shards.iterdir())) == 1


def test_a_kill_loses_only_the_work_since_the_last_checkpoint(plan_sweep, unbroken, monkeypatch):
    steps, expected = unbroken(**PLAIN)
    plan = plan_sweep(**PLAIN, checkpoint_seconds=1e-9)
    lives = iter(range(steps - 3, -1, -1))
    with monkeypatch.context() as patch:
        patch.setattr(Steps, "serve", lambda _: 1 / next(lives))
        with pytest.raises(ZeroDivisionError):
            attempt(plan)
    plan = plan_sweep(**PLAIN)
    assert attempt(plan) == 3
    xr.testing.assert_identical(result(plan), expected)


def test_runs_resume_on_a_narrower_processor_among_new_ones(plan_sweep, unbroken, monkeypatch):
    grown = {"epsilon": [PLAIN["epsilon"], 0.15, 0.3]}
    _, expected = unbroken(**grown)
    attempt(plan_sweep(epsilon=PLAIN["epsilon"]), 8)
    assert len(list(plan_sweep().layout.checkpoints.iterdir())) == 6
    monkeypatch.setenv("RSP_INSTRUCTIONS", "portable")
    attempt(plan := plan_sweep(**grown))
    xr.testing.assert_identical(result(plan), expected)
    assert not list(plan.layout.checkpoints.iterdir())


def test_a_damaged_checkpoint_costs_only_its_own_run(plan_sweep, unbroken, capsys):
    sweep = {"epsilon": [0.1, 0.2, 0.3]}
    _, expected = unbroken(**sweep)
    attempt(plan := plan_sweep(**sweep), 8)
    cut, flipped, _ = plan.layout.checkpoints.iterdir()
    os.truncate(cut, 500)
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    attempt(plan)
    assert capsys.readouterr().err.count("is damaged") == 2
    xr.testing.assert_identical(result(plan), expected)


def test_pruning_spares_the_checkpoints_of_wanted_runs(plan_sweep, unbroken):
    attempt(plan_sweep(epsilon=[0.1, 0.2, 0.3]), 4)
    config = plan_sweep(epsilon=[0.1, 0.3]).config
    surplus = find_surplus(config.layout, [config.sweeps["small"]], read_catalogue(config.layout))
    assert [path.suffix for path in surplus.files] == [".npz"]


def test_a_job_gives_way_to_a_later_workflow(plan_sweep):
    plan = plan_sweep(checkpoint_seconds=1e-9)
    plan.freeze()
    discard_plans(plan.layout)
    with pytest.raises(ValueError, match="taken over"):
        run_job(plan, 1, Pace(1e-9), Team())
