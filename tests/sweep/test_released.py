"""What the first release stored still serves. released/ holds files that it wrote."""

import json
import shutil
from pathlib import Path

import pytest
import xarray as xr

import rsp_core as rsp

RELEASED = Path(__file__).parent / "released"


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
def test_a_released_file_opens_and_its_values_are_still_ours(run_sweep):
    released = xr.load_dataset(RELEASED / "format_1.nc")
    xr.testing.assert_allclose(rsp.measure(released).amplitude, released.amplitude)
    plan = run_sweep(epsilon=None, **json.loads(released.config))
    today = xr.load_dataset(plan.layout.result("small"))
    xr.testing.assert_identical(today.weight, released.weight)
    xr.testing.assert_allclose(today[list(released)], released)


def test_released_shards_serve_as_new_ones_do(run_config):
    game = {"epsilon": 0.1, "payoffs": [2, 1, 1]}
    sweeps = {
        "small": json.loads(xr.load_dataset(RELEASED / "format_1.nc").config),
        "mix": {**game, "population": "4:12,12:8", "rho": 0.1, "kappa": 0.02, "duration": 100},
        "followed": {**game, "memory": 5, "agents": 10, "duration": 40, "follow": [1]},
    }
    shutil.copytree(RELEASED / "shards", "old/.store/shards")
    old, new = (run_config(results=folder, sweeps=sweeps) for folder in ("old", "new"))
    assert (len(old.jobs), len(new.jobs)) == (0, 3)
    for name in sweeps:
        xr.testing.assert_allclose(*(xr.load_dataset(p.layout.result(name)) for p in (old, new)))
