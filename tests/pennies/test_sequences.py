"""One name whose simulated and real sequences take turns."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from rsp_core import pennies
from tests.pennies import twin

KINDS = ["not simulated", "simulated"]


@pytest.fixture(params=["sequence", "trial"])
def trials(request):
    """They take turns by sequence, or within one."""
    block = np.arange(100) // 20
    simulated, random = block % 2 == 0, np.random.default_rng(0)
    return pd.DataFrame(
        {
            request.param: block if request.param == "sequence" else np.arange(100),
            "choice": random.binomial(1, np.where(simulated, 0.8, 0.2)),
            "reward": random.binomial(1, 0.5, 100),
            "simulated_model": np.where(simulated, "coin", None),
        }
    )


def test_each_kind_is_fitted_to_its_own_trials(trials):
    own = trials.groupby(trials.simulated_model.notna()).choice
    fits = pennies.fit(trials, models="coin").sel(condition=KINDS).squeeze()
    assert fits.trials.values.tolist() == own.size().tolist()
    np.testing.assert_allclose(fits.estimate, own.mean(), atol=1e-4)
    found = pennies.log_likelihood(trials, "coin:p=0.3").sel(condition=KINDS).squeeze()
    np.testing.assert_allclose(found, own.agg(lambda a: np.log(np.where(a, 0.3, 0.7)).sum()))


def test_the_kinds_are_analysed_as_a_column_of_conditions_is(trials, monkeypatch):
    monkeypatch.setattr("rsp_core.pennies.surrogates._NUMBERS_AT_ONCE", 2**11)
    stated = trials.assign(condition=np.where(trials.simulated_model.isna(), *KINDS))
    found, expected = (pennies.analyse(each, surrogates=99) for each in (trials, stated))
    xr.testing.assert_identical(found.drop_vars("played"), expected.drop_vars("played"))


def test_read_keeps_its_order_and_played_points_into_it(trials):
    table = pennies.read(trials)
    assert table.choice.tolist() == trials.choice.tolist()
    assert "condition" not in table
    policy = pennies.analyse(table, surrogates=99).policy.sel(length=10)
    for start in range(0, 100, 20):
        expected = twin.boxcar(trials.choice[start : start + 20], 10)
        found = policy.sel(played=np.arange(start + 9, start + 20))
        np.testing.assert_allclose(found, expected, atol=1e-6)
