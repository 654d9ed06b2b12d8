import numpy as np
import pytest
import xarray as xr
from scipy import stats

import rsp_core as rsp

MEMORY = np.array([20, 41, 80, 161, 320])


def periods(values, dims="memory"):
    return xr.Dataset({"period": (dims, values)}, {"memory": MEMORY})


def test_the_fit_matches_a_linear_regression_and_skips_gaps():
    period = 2 * MEMORY**1.5 * np.array([1.02, 0.97, np.nan, 1.01, 0.99])
    known = np.isfinite(period)
    line = stats.linregress(np.log(MEMORY[known]), np.log(period[known]))
    margin = stats.t.ppf(0.975, 2) * line.stderr
    np.testing.assert_allclose(
        rsp.period_scaling(periods(period)).to_dataarray(),
        [line.slope, line.slope - margin, line.slope + margin, np.exp(line.intercept)],
    )


def test_the_interval_covers_the_true_exponent():
    noise = np.random.default_rng(0).lognormal(0, 0.02, (2000, 4, 5))
    fit = rsp.period_scaling(periods(MEMORY**1.5 * noise, ("trial", "seed", "memory")))
    covered = (fit.period_exponent_low < 1.5) & (fit.period_exponent_high > 1.5)
    assert float(covered.mean()) == pytest.approx(0.95, abs=0.015)


def test_too_few_memories():
    fit = rsp.period_scaling(periods([100, 300, np.nan, np.nan, np.nan]))
    assert fit.to_dataarray().isnull().all()
    with pytest.raises(ValueError, match="at least 3 memories"):
        rsp.period_scaling(periods(MEMORY).isel(memory=[0, 1]))


@pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")
def test_simulated_periods_grow_as_memory_to_the_three_halves():
    runs = rsp.simulate(
        memory=MEMORY[:4], epsilon_m2=6, payoffs=(1, 1, 1), agents=500, periods=40, seed=range(4)
    )
    assert float(rsp.period_scaling(rsp.measure(runs)).period_exponent) == pytest.approx(
        1.5, abs=0.02
    )
