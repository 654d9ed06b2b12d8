from types import SimpleNamespace

import numpy as np
import pytest

from rsp_core.sweep import needs, store
from rsp_core.sweep.config import read_config
from rsp_core.sweep.plan import make_plan


@pytest.fixture
def plan(write_config):
    return lambda **changes: make_plan(read_config(write_config(**changes)))


def names(plan):
    return [shard.name for shards in plan.shards.values() for shard in shards]


def test_many_runs_make_few_shards_of_similar_cost(plan):
    big = plan(
        memory=[10, 40],
        epsilon={"from": 0.01, "to": 0.5, "points": 50},
        seed={"from": 1, "to": 1000},
        agents=500,
        duration=None,
        periods=100,
    )
    grid, shards = big.config.sweeps["small"].grid, big.shards["small"]
    rows = [grid.rows(shard.begin, shard.end) for shard in shards]
    assert 4 <= len(shards) <= 100
    np.testing.assert_array_equal(np.sort(np.concatenate(rows)), np.arange(100_000))
    work = [grid.work(part).sum() for part in rows]
    assert max(work) < 1.5 * min(work)


def test_names_ignore_order_spelling_and_the_sweeps_name(plan):
    one = plan(memory=[8, 16], epsilon=[0.25, 0.5], seed=[0, 1, 2], duration=1e7)
    other = plan(name="b", memory=[16, 8.0], epsilon=["1/2", 0.25], seed=[2, 0, 1], duration=1e7)
    assert len(names(one)) > 1
    assert names(one) == names(other)
    assert one.config.sweeps["small"].digest() != other.config.sweeps["b"].digest()
    assert names(plan(memory=8, epsilon=None, epsilon_m2=16)) == names(plan(memory=8, epsilon=0.25))


def test_every_parameter_changes_the_name(plan, monkeypatch):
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
    found = [names(plan(**change))[0] for change in changes]
    monkeypatch.setattr(store, "RESULTS_VERSION", -1)
    assert len({*found, *names(plan())}) == len(changes) + 1


def test_a_sweep_too_large_for_the_machine_is_refused(plan, tmp_path):
    sweep = plan(agents=10**7, memory=10**6, duration=1e7).config.sweeps["small"]
    with pytest.raises(ValueError, match=r"2,500\.\d GB of memory"):
        needs.require_memory(sweep)
    sweep = plan(duration=2e8, seed={"from": 1, "to": 10**4}).config.sweeps["small"]
    with pytest.raises(ValueError, match=r"72,000\.0 GB of disk.*trajectories: false"):
        needs.require_disk(sweep, store.Layout(tmp_path / "not" / "yet"))


def test_a_resumed_sweep_needs_no_room_for_its_stored_shards(run_sweep, monkeypatch, tmp_path):
    done = run_sweep(duration=100_000)  # 1.2 MB of trajectory.
    sweep = done.config.sweeps["small"]
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=3e6))
    needs.require_disk(sweep, done.layout)
    with pytest.raises(ValueError, match="of disk"):
        needs.require_disk(sweep, store.Layout(tmp_path / "empty"))
