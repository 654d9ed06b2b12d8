from types import SimpleNamespace

import numpy as np
import pytest

from rsp_core.sweep import costs, needs, store


def names(plan):
    return [shard.name for shards in plan.shards.values() for shard in shards]


BIG = {
    "memory": [10, 40],
    "epsilon": {"from": 0.01, "to": 0.5, "points": 50},
    "seed": {"from": 1, "to": 1000},
    "agents": 500,
    "duration": None,
    "periods": 100,
}


@pytest.mark.parametrize(
    ("workers", "jobs", "shards"),
    [
        ({}, 1, 1),
        ({"slots": 2}, 18, 18),
        ({"ranks": 4}, 1, 64),
        ({"cluster": True, "slots": 100}, 12, 12),
        ({"cluster": True, "slots": 100, "ranks": 4}, 3, 192),
        ({"cluster": True, "time_limit": "15m"}, 5, 5),
    ],
)
def test_many_runs_make_few_shards_of_similar_cost(plan_sweep, monkeypatch, workers, jobs, shards):
    monkeypatch.setattr(costs, "vector_seconds", by_work)
    plan = plan_sweep(workers, **BIG)
    assert (len(plan.jobs), len(names(plan))) == (jobs, shards)
    rows = [plan.rows(shard) for shard in plan.shards["small"]]
    np.testing.assert_array_equal(np.sort(np.concatenate(rows)), np.arange(100_000))
    work = [plan.config.sweeps["small"].grid.work(part).sum() for part in rows]
    assert max(work) < 1.5 * min(work)


def by_work(sweep, firsts, runs):
    """1,400 seconds in all, on any machine."""
    work = sweep.grid.work(firsts) * runs
    return 1400 * work / work.sum()


def test_every_parameter_changes_the_name(plan_sweep, monkeypatch):
    changes = [
        {},
        {"memory": 11},
        {"epsilon": np.nextafter(0.1, 1)},
        {"payoffs": [2 + 1e-9, 1, 1]},
        {"agents": 21},
        {"seed": 1},
        {"duration": 1002},
        {"interval": 1, "duration": 500},
        {"start": [0.3, 0.4, 0.3]},
        {"discard": 10},
        {"move": "paper"},
        {"trajectories": False},
    ]
    found = [names(plan_sweep(**change))[0] for change in changes]
    monkeypatch.setattr(store, "results_version", lambda: "other")
    assert len({*found, *names(plan_sweep())}) == len(changes) + 1


def test_a_sweep_too_large_for_the_machine_is_refused(plan_sweep, tmp_path):
    sweep = plan_sweep(agents=10**7, memory=10**6, duration=1e7).config.sweeps["small"]
    with pytest.raises(ValueError, match=r"2,500\.\d GB of memory"):
        needs.require_memory(sweep)
    sweep = plan_sweep(duration=2e8, seed={"from": 1, "to": 10**4}).config.sweeps["small"]
    with pytest.raises(ValueError, match=r"72,000\.0 GB of disk.*trajectories: false"):
        needs.require_disk(sweep, store.Layout(tmp_path / "not" / "yet"), 10**4)


def test_a_resumed_sweep_needs_no_room_for_its_stored_shards(run_sweep, monkeypatch):
    done = run_sweep(duration=100_000)  # 1.2 MB of trajectory.
    sweep = done.config.sweeps["small"]
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=3e6))
    needs.require_disk(sweep, done.layout, 0)
    with pytest.raises(ValueError, match="of disk"):
        needs.require_disk(sweep, done.layout, 1)
