"""A run is computed once, whichever sweep asks for it, and a stale one is never used."""

import shutil
from functools import cache

import pytest
import xarray as xr

from rsp_core.kernel import batch, fingerprint, poisson, rules
from rsp_core.sweep import store

BASE = {"memory": [6, 10], "epsilon": [0.1, 0.2], "payoffs": [[2, 1, 1]], "seed": [0, 1]}
MIXES = {"memory": None, "agents": None, "rho": 0.1, "kappa": 0.02, "interval": 3}
RATIOS = {"epsilon": None, "epsilon_ratio": [0.5, 1.5]}


def computed(plan):
    return sum(len(plan.rows(shard)) for shards in plan.jobs.values() for shard in shards)


def check_against_a_fresh_store(plan, compute):
    reused = {name: xr.load_dataset(plan.layout.result(name)) for name in plan.shards}
    shutil.rmtree("results")
    compute()
    for name, dataset in reused.items():
        xr.testing.assert_identical(dataset, xr.load_dataset(plan.layout.result(name)))


@pytest.mark.parametrize(
    ("first", "then", "new_runs"),
    [
        ({}, {"seed": [2, 0, 1]}, 4),
        ({}, {"epsilon": [0.1, 0.15, 0.2]}, 4),
        ({}, {"memory": [6, 8, 10, 40]}, 8),
        ({}, {"payoffs": [[1, 1, 1], [2, 1, 1]]}, 8),
        ({}, {**MIXES, "population": ["4:9,12:9", "4:9,7:0,12:9"]}, 4),
        ({}, {"agents": [20, 9]}, 8),
        ({}, {"name": "renamed", "memory": [10, 6.0], "epsilon": ["1/5", 0.1]}, 0),
        ({}, {"seed": 1, "epsilon": 0.2}, 0),
        ({}, {"memory": 10, "epsilon": None, "epsilon_m2": 10}, 0),
        ({}, {"trajectories": False}, 0),
        ({"trajectories": False}, {"trajectories": True}, 8),
        ({}, {"discard": 100}, 8),
        ({}, {"move": "paper"}, 8),
        ({}, {"start": [0.3, 0.4, 0.3]}, 8),
        ({"memory": [16, 20], **RATIOS}, {"memory": [16, 18, 20]}, 4),
        ({"follow": [3, 1]}, {"memory": [6, 10, 14]}, 4),
        ({"follow": [3, 1]}, {"memory": [6]}, 0),
        ({"follow": [3, 1]}, {"follow": [1, 3]}, 8),
        ({**MIXES, "population": ["4:9,12:9"]}, {"population": ["4:9,12:9", "2:5,7:5"]}, 4),
        ({**MIXES, "population": ["4:9,12:9", "2:5,7:5"]}, {"population": ["4:9,12:9"]}, 0),
    ],
)
def test_only_new_runs_are_computed(run_sweep, small_pieces, first, then, new_runs):
    short = {**BASE, "duration": 300}
    run_sweep(**short | first)
    plan = run_sweep(**short | first | then)
    assert computed(plan) == new_runs
    check_against_a_fresh_store(plan, lambda: run_sweep(**short | first | then))


@pytest.mark.parametrize("workers", [{"slots": 64}, {"ranks": 4}, {"cluster": True}])
def test_other_workers_compute_nothing(run_sweep, plan_sweep, small_pieces, workers):
    run_sweep(**BASE)
    assert not plan_sweep(workers, **BASE).jobs


@pytest.mark.parametrize(
    "edit",
    [
        (poisson, "table", lambda mean, table=poisson.table: table(mean + 1)),
        (batch, "stakes", lambda *both: rules.stakes(*both)._replace(kappa=0.5)),
        (store, "MEASURES_VERSION", 7),
    ],
)
def test_another_kernel_or_measure_reuses_nothing(run_sweep, monkeypatch, edit):
    run_sweep(**BASE)
    monkeypatch.setattr(*edit)
    monkeypatch.setattr(store, "results_version", cache(fingerprint.results_version.__wrapped__))
    assert computed(run_sweep(**BASE)) == 8


def test_sweeps_of_one_config_share_their_runs(run_config):
    common = {**BASE, "agents": 20, "duration": 300}
    sweeps = {"wide": {**common, "seed": [0, 1, 2], "trajectories": False}, "close": common}
    plan = run_config(sweeps=sweeps)
    assert computed(plan) == 12
    assert {shard.sweep for shard in plan.shards["wide"]} == {"wide", "close"}
    check_against_a_fresh_store(plan, lambda: [run_config(sweeps={k: sweeps[k]}) for k in sweeps])


@pytest.mark.parametrize("content", [None, b"", b"text", slice(-1), slice(2000)])
def test_a_lost_shard_alone_is_computed_again(run_sweep, small_pieces, content):
    before = run_sweep(**BASE)
    expected = xr.load_dataset(before.layout.result("small"))
    shard = before.shards["small"][1]
    path = before.layout.shards / f"{shard.name}.nc"
    if content is None:
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[content] if isinstance(content, slice) else content)
    assert computed(run_sweep(**BASE)) == shard.end - shard.begin < 8
    xr.testing.assert_identical(xr.load_dataset(before.layout.result("small")), expected)


def test_a_flipped_bit_never_reaches_the_results(run_sweep):
    layout = run_sweep().layout
    expected = xr.load_dataset(layout.result("small"))
    (path,) = layout.shards.iterdir()
    content = bytearray(path.read_bytes())
    content[content.index(expected.weight.values[200].tobytes())] ^= 1
    path.write_bytes(content)
    with pytest.raises(ValueError, match="was damaged, and is removed"):
        run_sweep()
    assert computed(run_sweep()) == 1
    xr.testing.assert_identical(xr.load_dataset(layout.result("small")), expected)
