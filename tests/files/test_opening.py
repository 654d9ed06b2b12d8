import netCDF4
import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.sweep import freshness
from tests.sweep.test_released import RELEASED


def make_newer(path):
    with netCDF4.Dataset(path, "a") as file:
        file.setncatts({"format_version": 2, "rsp_core_version": "7.1"})


def make_foreign(path):
    xr.Dataset({"rain": ("day", [1.0, 2.0])}, attrs={"format_version": 1}).to_netcdf(path)


def save_a_call(path):
    rsp.hopf(memory=[5, 8], payoffs=(2, 1, 1)).to_netcdf(path)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, r"format_version 2, from rsp_core 7\.1.*reads up to 1; upgrade"),
        (make_foreign, "not one of rsp_core's"),
        (lambda path: path.write_text("memory,amplitude\n"), "not a netCDF file"),
        (lambda path: path.write_bytes(b""), "not a netCDF file"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged or incomplete"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(run_sweep, spoil, message):
    spoil(path := run_sweep().layout.result("small"))
    with pytest.raises(ValueError, match=rf"small\.nc .*{message}"):
        rsp.open_results(path)


def test_released_files_and_saved_calls_open(tmp_path):
    save_a_call(tmp_path / "own.nc")
    for path in tmp_path / "own.nc", RELEASED / "format_1.nc":
        with rsp.open_results(path) as results:
            xr.testing.assert_identical(results, xr.load_dataset(path))


@pytest.mark.parametrize("replace", [make_newer, make_foreign, save_a_call])
def test_a_workflow_replaces_only_what_it_could_have_written(run_sweep, replace):
    plan = run_sweep()
    replace(plan.layout.result("small"))
    with pytest.raises(ValueError, match=r"small\.nc .* It is not replaced"):
        freshness.update_stamps(plan.config, [])
