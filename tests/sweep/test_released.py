"""What the first release stored still serves. released/format_1.nc is a file that it wrote."""

import json
from pathlib import Path

import pytest
import xarray as xr

import rsp_core as rsp

RELEASED = Path(__file__).parent / "released" / "format_1.nc"


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
def test_a_released_file_opens_and_its_shards_and_values_are_still_ours(run_sweep):
    released = xr.load_dataset(RELEASED)
    xr.testing.assert_allclose(rsp.measure(released).amplitude, released.amplitude)
    plan = run_sweep(epsilon=None, **json.loads(released.config))
    assert [shard.name for shard in plan.shards["small"]] == ["2981d26f5f60e05e97ac9a887a313962"]
    today = xr.load_dataset(plan.layout.result("small"))
    xr.testing.assert_identical(today.weight, released.weight)
    xr.testing.assert_allclose(today[list(released)], released)
