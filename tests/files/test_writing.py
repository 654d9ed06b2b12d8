import math
import re
import shutil
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import rsp_core as rsp
from rsp_core.files import writing

SWEEP = {"memory": [5, 8], "epsilon": [0.1, 0.2], "seed": [0, 1], "follow": [0]}


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=6))
def test_a_chunk_is_a_bounded_stretch_in_row_order(shape):
    chunk = writing._chunk(shape)
    assert min(math.prod(shape), 2**13) <= math.prod(chunk) <= 2**15
    first = next((k for k, length in enumerate(chunk) if length > 1), len(chunk))
    assert list(chunk[first + 1 :]) == shape[first + 1 :]


def test_a_file_is_described_as_cf_asks(run_sweep):
    with netCDF4.Dataset(run_sweep(**SWEEP).layout.result("small")) as file:
        assert (file.Conventions, file.title) == ("CF-1.12", "small")
        assert file["period"].ancillary_variables == "period_error"
        assert file["remembered_move"].flag_meanings == "rock scissors paper"
        assert np.isnan(file["weight"]._FillValue)
        for name, variable in file.variables.items():
            attributes = variable.__dict__
            assert attributes["long_name"]
            assert name not in file.dimensions or "_FillValue" not in attributes
            for other in attributes.get("coordinates", "").split():
                assert set(file[other].dimensions) <= set(variable.dimensions)
            if name in ("settled", "no_maximum", "remembered_move"):
                assert variable.flag_values.dtype == variable.dtype
                assert len(variable.flag_values) == len(variable.flag_meanings.split())


@pytest.mark.skipif(not shutil.which("ncdump"), reason="needs ncdump on the PATH")
def test_ncdump_reads_the_compressed_values(run_sweep, simulate):
    path = run_sweep(seed=[3, 4]).layout.result("small")
    command = ["ncdump", "-s", "-p", "9,17", "-v", "weight", path]
    header, data = subprocess.check_output(command, text=True).split("\ndata:")
    assert "weight:_DeflateLevel = 1" in header
    dumped = np.array(re.search(r"weight =(.*);", data, re.DOTALL)[1].split(","), float)
    expected = simulate(epsilon=0.1, duration=1000, seed=[3, 4]).weight
    np.testing.assert_array_equal(dumped, expected.values.ravel())


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="needs Linux's count of bytes read")
def test_one_run_is_read_without_the_rest(tmp_path):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    weight = np.random.default_rng(0).random((100, 5000, 3))
    runs = xr.Dataset({"weight": (("seed", "time", "move"), weight)}, None, {"rsp_core_version": 1})
    writing.write_results(runs, path := tmp_path / "many.nc", "many")
    assert path.stat().st_size < weight.nbytes
    with rsp.open_results(path) as results:
        before = bytes_read()
        np.testing.assert_array_equal(results.weight[57], weight[57])
        assert bytes_read() - before < path.stat().st_size / 20
