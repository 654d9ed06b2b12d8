import shutil
from functools import cache

import pytest
import xarray as xr

import rsp_core as rsp
from tests.cli.commands import RESULT
from tests.files.stored import assert_stored

# Four batches of about a second each.
LONG = {"epsilon": (0.1, 0.2), "seed": (0, 1, 2, 3), "agents": 2000, "duration": 1e5}


@pytest.fixture
def mpi(monkeypatch):
    if not shutil.which("mpiexec"):
        pytest.skip("needs mpiexec on the PATH")
    for name in "OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM":
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("OMPI_MCA_hwloc_base_binding_policy", "none")  # Tests run side by side.


@pytest.fixture
def long_config(write_config):
    return lambda **changes: write_config(**LONG, interval=20, **changes)


@cache
def expected():
    runs = rsp.simulate(**LONG, interval=20, memory=10, payoffs=(2, 1, 1), workers=1)
    return runs.assign(rsp.measure(runs))


@pytest.fixture
def check_long_result():
    """The results file equals the Python calls on one core, bit for bit."""

    def check():
        stored = xr.load_dataset(RESULT)
        for name, variable in expected().items():
            assert_stored(stored[name], variable)

    return check
