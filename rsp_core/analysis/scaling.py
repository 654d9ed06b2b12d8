"""The power law between period and memory."""

import numpy as np
import xarray as xr
lazy from scipy import special

FEWEST_MEMORIES = 3


def period_scaling(measures: xr.Dataset) -> xr.Dataset:
    """Fit period = prefactor · m^exponent to a dataset with `period` along `memory`.

    The line goes through the mean over seeds of log(period), for each value of any other
    dimension. The 95% interval comes from the scatter of the memories about it, so it covers
    both noise and a departure from a pure power law. All is NaN if under three have a period.
    """
    if "period" not in measures or measures["period"].sizes.get("memory", 0) < FEWEST_MEMORIES:
        raise ValueError(f"measures must have `period` for at least {FEWEST_MEMORIES} memories")
    y = xr.apply_ufunc(np.log, measures["period"].reset_coords(drop=True))
    y = y.mean("seed") if "seed" in y.dims else y
    y = y.where(y.count("memory") >= FEWEST_MEMORIES)
    x = xr.apply_ufunc(np.log, y.memory).where(y.notnull())

    dx, dy = x - x.mean("memory"), y - y.mean("memory")
    spread = (dx**2).sum("memory", min_count=1)
    exponent = (dx * dy).sum("memory") / spread
    freedom = y.count("memory") - 2
    error = (((dy - exponent * dx) ** 2).sum("memory") / freedom / spread) ** 0.5
    margin = error * xr.apply_ufunc(special.stdtrit, freedom, 0.975)
    prefactor = xr.apply_ufunc(np.exp, y.mean("memory") - exponent * x.mean("memory"))
    fit = {
        "period_exponent": (exponent, "exponent of the period against memory"),
        "period_exponent_low": (exponent - margin, "lower end of the exponent's 95% interval"),
        "period_exponent_high": (exponent + margin, "upper end of the exponent's 95% interval"),
        "period_prefactor": (prefactor, "fitted period at a memory of 1"),
    }
    return xr.Dataset(
        {
            name: value.drop_attrs(deep=False).assign_attrs(long_name=text)
            for name, (value, text) in fit.items()
        }
    )
