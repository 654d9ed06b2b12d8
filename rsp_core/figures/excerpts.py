"""Stretches of a run that are short enough to show its cycles."""

import math
from collections.abc import Hashable

import xarray as xr

from rsp_core.model.scales import onset_period

_MOST_SAMPLES = 1000


def opening(run: xr.Dataset, periods: float) -> dict[Hashable, slice]:
    """The samples of one run's first few periods, for `isel`."""
    length, stride = _extent(run, periods, _MOST_SAMPLES)
    return {run.time.dims[0]: slice(0, length, stride)}


def ending(run: xr.Dataset, periods: float, most: int = _MOST_SAMPLES) -> dict[Hashable, slice]:
    length, stride = _extent(run, periods, most)
    end = int(run.time.count())
    return {run.time.dims[0]: slice(end - length, end, stride)}


def _extent(run: xr.Dataset, periods: float, most: int) -> tuple[int, int]:
    guesses = (
        run[name].item() for name in ("period", "period_c") if name in run and run[name].size == 1
    )
    period = next(filter(math.isfinite, guesses), onset_period(run.memory.max()))
    length = min(int(run.time.count()), 1 + math.ceil(periods * period / run.interval.item()))
    return length, math.ceil(length / most)
