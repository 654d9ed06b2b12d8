"""Finding in a results file the points that a figure shows."""

import numpy as np
import xarray as xr

from rsp_core.analysis.repeats import average

RATES = "epsilon", "epsilon_m2", "epsilon_ratio"


def varied(results: xr.Dataset) -> set[str]:
    """The parameters of which a sweep has several values."""
    return {str(name) for name, size in results.amplitude.sizes.items() if size > 1}


def first_run(results: xr.Dataset) -> xr.Dataset:
    return results.isel(dict.fromkeys(results.amplitude.dims, 0))


def is_label(values: xr.DataArray) -> bool:
    return values.dtype.kind not in "iuf"


def over_seeds(results: xr.Dataset, name: str) -> tuple[xr.DataArray, xr.DataArray]:
    """A measure's mean over seeds and its standard error, or a lone run's own error.

    NaN where most seeds have no value, since the few that do are not typical.
    """
    value = results[name]
    own = results.get(f"{name}_error", value * np.nan)
    if "seed" not in value.dims:
        return value, own
    value = value.where(2 * value.count("seed") >= value.sizes["seed"])
    mean, error, _ = average(value)
    return mean, error.fillna(own.where(value.notnull()).mean("seed"))


def onset_ratio(results: xr.Dataset) -> xr.DataArray:
    """ε/ε_c. Selection moves the onset from that of the first mix, so there it is NaN."""
    ratio: xr.DataArray = results.epsilon / results.get("epsilon_c", np.nan)
    return ratio.where(results.get("kappa", 0) == 0)
