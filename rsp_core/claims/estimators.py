"""Claims about regression and counting: Figures 4, 5 and 6."""

import math
from collections.abc import Iterator
from functools import partial

import xarray as xr

from rsp_core.claims.cycles import FIGURE_3
from rsp_core.claims.evidence import at, lasting, later_half, over_seeds, require
from rsp_core.claims.verdict import Claim, Value


def figure_04(results: xr.Dataset) -> Iterator[Claim]:
    claim = partial(Claim, "Figure 4")
    require("estimate" in results, "a followed agent")
    runs = later_half(lasting(at(results, **FIGURE_3), 20_000)).isel(agent=0)
    truth = runs.weight.sel(move=runs.estimate.move_estimated)
    counting, logistic = (runs.estimate.sel(estimator=e) - truth for e in ("counting", "logistic"))
    ratio = ((counting**2).mean("time") / (logistic**2).mean("time")) ** 0.5
    yield claim("Counting beats regression: ratio of RMSEs", "below", "1", over_seeds(ratio))
    slope = truth.differentiate("time")
    lag = -(counting * slope).mean("time") / (slope**2).mean("time")
    yield claim("Counting lags: the lag in time", "above", "0", over_seeds(lag))
    age = (runs.time - runs.remembered_time).mean(["time", "recency"])
    quantity = "Mean age of a remembered move, (m + 1)/2"
    yield Claim("Equation 17", quantity, "about", "50.5", over_seeds(age))


def figure_05(results: xr.Dataset) -> Iterator[Claim]:
    found = at(results, memory=100, p0=0.2, p1=0.25)
    return _compare("Figure 5", found, logistic=("0.256", "0.07"), counting=("0.225", "0.07"))


def figure_06(results: xr.Dataset) -> Iterator[Claim]:
    found = at(results, memory=20, p0=0.2, p1=0.3)
    return _compare("Figure 6", found, logistic=("0.33", "0.2"), counting=("0.25", "0.1"))


def _compare(where: str, found: xr.Dataset, **printed: tuple[str, str]) -> Iterator[Claim]:
    claim, biases, errors = partial(Claim, where), [], []
    for estimator, (printed_mean, printed_rmse) in printed.items():
        own = found.sel(estimator=estimator)
        mean = Value(float(own.mean_estimate), float(own.mean_estimate_error))
        biases.append(Value(abs(mean.value - float(found.p1)), mean.error))
        errors.append(Value(float(own.rmse), float(own.rmse_error)))
        yield claim(f"Mean of the {estimator} estimate", "about", printed_mean, mean)
        yield claim(f"RMSE of the {estimator} estimate", "about", printed_rmse, errors[-1])
    yield claim("Regression has less bias: ratio to counting's", "below", "1", _ratio(*biases))
    yield claim("Regression has a larger RMSE: ratio to counting's", "above", "1", _ratio(*errors))


def _ratio(top: Value, bottom: Value) -> Value:
    """The two are correlated, so their errors are added, which is an upper bound."""
    if not bottom.value:
        return Value(math.nan, math.nan)
    ratio = top.value / bottom.value
    return Value(ratio, (top.error + ratio * bottom.error) / bottom.value)
