"""Averaging over independent repeats, such as seeds."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

_NUMBERS_AT_ONCE = 2**21


class Average(NamedTuple):
    mean: xr.DataArray
    error: xr.DataArray  # The standard error of the mean. NaN for fewer than two values.
    n: xr.DataArray  # How many values are not NaN. Only those enter.


def average(values: xr.DataArray, over: Hashable = "seed") -> Average:
    """Reads some repeats at a time, and joins their moments (Chan, Golub and LeVeque 1983)."""
    template = values.isel({over: 0}, drop=True)
    n, mean, squares = np.zeros((3, *template.shape))
    step = max(1, _NUMBERS_AT_ONCE // max(1, template.size))
    for begin in range(0, values.sizes[over], step):
        part = values.variable.isel({over: slice(begin, begin + step)})
        more, own_mean, own_squares = _moments(np.moveaxis(part.values, part.get_axis_num(over), 0))
        share, shift = more / np.maximum(n + more, 1), own_mean - mean
        squares = squares + own_squares + shift**2 * n * share
        mean, n = mean + shift * share, n + more
    error = np.sqrt(squares / np.where(n > 1, n * (n - 1), np.nan))
    columns = np.where(n > 0, mean, np.nan), error, n.astype(np.int64)
    return Average(*(xr.DataArray(each, template.coords, template.dims) for each in columns))


def _moments(values: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    known = ~np.isnan(values)
    n = known.sum(axis=0)
    mean = values.sum(axis=0, dtype=float, where=known) / np.maximum(n, 1)
    return n, mean, np.square(values - mean).sum(axis=0, where=known)
