"""`rsp plan` and `rsp prune`."""

import re
from pathlib import Path

import xarray as xr
from click.testing import CliRunner

from rsp_core.cli.main import main
from tests.cli.commands import RESULT, shard_times


def rsp(*arguments, typed=None, fails=False):
    result = CliRunner().invoke(main, arguments, typed, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def test_plan_counts_runs_and_foresees_the_disk_without_writing(write_config, run_sweep):
    sweep = {"epsilon": [0.1, 0.2], "duration": 1e5}
    write_config(**sweep, seed=[0, 1])
    (disk,) = re.findall(r"small +4 +0 +0\.\d+ +\d+ MB +([\d.]+) MB", rsp("plan", "my.yaml"))
    assert not Path("results").exists()
    run_sweep(**sweep, seed=[0, 1])
    uncompressed = xr.load_dataset(RESULT).nbytes
    assert RESULT.stat().st_size < uncompressed
    peak = 2 * uncompressed + sum(path.stat().st_size for path in shard_times())
    assert 0.9 < float(disk) * 1e6 / peak < 1.1
    assert re.search(r"small +4 +4 .* up to date", rsp("plan", "my.yaml"))
    write_config(**sweep, seed=[1, 2, 3])
    output = rsp("plan", "my.yaml")
    assert re.search(r"small +6 +2 ", output)
    assert "with 2 finished runs. See `rsp prune`" in output


def test_prune_asks_and_then_keeps_exactly_what_any_config_needs(write_config, run_sweep):
    run_sweep("old", memory=7)
    run_sweep(seed=[0, 1, 2, 3])
    whole, before = xr.load_dataset(RESULT), shard_times()
    write_config(seed=[3], trajectories=False).rename("other.yaml")
    write_config(seed=[1])
    output = rsp("prune", "my.yaml", "other.yaml", typed="n")
    assert "with 3 finished runs" in output
    assert "may lose their runs: old" in output
    rsp("prune", "my.yaml", fails=True)  # Nobody is there to answer.
    assert shard_times() == before

    rsp("prune", "my.yaml", "other.yaml", typed="y")
    assert [xr.load_dataset(path).sizes["run"] for path in shard_times()] == [2]
    assert "Everything that is stored is needed" in rsp("prune", "my.yaml", "other.yaml")
    assert Path("results/old.nc").exists()
    assert not run_sweep(seed=[1, 3]).jobs
    xr.testing.assert_identical(xr.load_dataset(RESULT).weight, whole.weight.sel(seed=[1, 3]))


def test_configs_of_different_folders_are_not_pruned_together(write_config):
    other = write_config().read_text().replace("{", '{"results": "elsewhere", ', 1)
    Path("other.yaml").write_text(other)
    assert "different `results` folders" in rsp("prune", "my.yaml", "other.yaml", fails=True)
