import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.files.writing import write_results

FORMULA = rsp.Game([[0, 2, -1], [-1, 0, 2], [2, -1, 0]], name="=généreux $1 {")


@pytest.fixture(scope="session")
def sweep_file(tmp_path_factory):
    """Real runs. Their `amplitude` is replaced by random numbers, of which six are NaN."""
    runs = rsp.simulate(
        memory=[12, 4],
        epsilon_m2=np.linspace(1, 9, 7),
        payoffs=[(2, 1, 1), (0.5, 1, 1), FORMULA],
        agents=10,
        duration=60,
        seed=[5, 2, 2**62 + 1, 2**62],
    )
    amplitude = np.random.default_rng(0).random((2, 7, 3, 4))
    amplitude[0, 0, 0] = amplitude[1, 2, 0, :2] = np.nan
    runs["amplitude"] = xr.Variable(runs.weight.dims[:4], amplitude, {"long_name": "amplitude"})
    runs["settled"] = runs.amplitude.notnull()
    write_results(runs, path := tmp_path_factory.mktemp("query") / "sweep.nc", "sweep")
    return path


@pytest.fixture
def sweep(sweep_file):
    return xr.load_dataset(sweep_file)
