import numpy as np
import pytest
import xarray as xr
from scipy import stats

from rsp_core.analysis import repeats


@pytest.mark.parametrize("at_once", [1, 12, 10**6])
def test_an_average_in_pieces_equals_scipys(monkeypatch, at_once):
    monkeypatch.setattr(repeats, "_NUMBERS_AT_ONCE", at_once)
    values = 1e6 + np.random.default_rng(0).normal(size=(4, 11))
    values[0, :3] = values[1, 1:] = values[2] = np.nan
    mean, error, n = repeats.average(xr.DataArray(values, dims=("memory", "seed")))
    assert n.values.tolist() == [8, 1, 0, 11]
    expected = [values[0, 3:].mean(), values[1, 0], np.nan, values[3].mean()]
    np.testing.assert_allclose(mean, expected, 1e-14)
    expected = [stats.sem(values[0, 3:]), np.nan, np.nan, stats.sem(values[3])]
    np.testing.assert_allclose(error, expected, 1e-9)
