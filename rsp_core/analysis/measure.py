"""Measuring whole datasets."""

import warnings
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.analysis import series, survival
from rsp_core.analysis.slabs import slabs
from rsp_core.model import values
from rsp_core.model.arrays import Floats
from rsp_core.runtime.progress import Report, progress


class UnsettledWarning(UserWarning):
    """Some runs were too short for their amplitude to settle."""


def measure(runs: xr.Dataset, discard: float | None = None, *, move: str = "rock") -> xr.Dataset:
    """Measure the cycle of every run in a dataset.

    Parameters
    ----------
    runs : Any dataset with `weight` at evenly spaced values of `time`.
    discard : The time at which the transient ends: by default, half way through each run.
    move : The move whose weight is measured.

    Returns
    -------
    `amplitude` (√2 times the standard deviation), `period`, the standard errors of both,
    `mean_weight` and `settled`. Where the amplitude still drifts, `settled` is false, amplitude
    and period are NaN, and a warning counts such runs. The period is also NaN where there is no
    oscillation, or too few cycles or samples to tell.

    For the result of `evolve`, also each memory's `extinct`, `extinction_time`, `long_run_share`
    and `mean_score`.
    """
    weight, along = _weight(runs, move)
    mixed = {"headcount", "score", "agents"} <= set(runs.variables)
    arrays = [weight, runs.headcount] if mixed else [weight]
    with progress("Measuring", sum(_runs(array, along).size for array in arrays)) as report:
        result = _cycles(weight, along, discard, move, runs.get("population"), report)
        if mixed:
            result = result.assign(_survival(runs, along, discard, report))
    if notice := unsettled_notice(result.settled.values):
        warnings.warn(notice, UnsettledWarning, stacklevel=2)
    return result.assign_attrs(runs.attrs)


def with_measures(
    labels: xr.Dataset,
    sizes: Mapping[Hashable, int] | Mapping[str, int],
    measures: series.Measures,
    long_names: Mapping[str, str],
) -> xr.Dataset:
    """Add flat columns of measures to a dataset, as variables with these dimensions."""
    shape = tuple(sizes.values())
    return labels.assign(
        {
            name: xr.Variable(tuple(sizes), column.reshape(shape), {"long_name": long_names[name]})
            for name, column in measures.items()
        }
    )


def _cycles(
    weight: xr.DataArray,
    along: Hashable,
    discard: float | None,
    move: str,
    population: xr.DataArray | None,
    report: Report,
) -> xr.Dataset:
    template = _runs(weight, along)
    result = series.blank(template.size)
    memory, epsilon = _parameter(template, "memory")[:, None], _parameter(template, "epsilon")
    if population is not None and "memory" in population.dims:
        present = population.memory.where(population > 0).broadcast_like(template)
        memory = present.transpose(*template.dims, "memory").values.reshape(template.size, -1)

    for where, times, _, (data,) in _pieces([weight], along, discard, whole=False):
        if not np.isfinite(data).all():
            raise ValueError("weight must be finite wherever time is, but has NaN or inf")
        measured = series.measure_series(data, _interval(times), memory[where], epsilon[where])
        for name, column in measured.items():
            result[name][where] = column
        report(len(where))
    labels = xr.Dataset(coords=template.coords)
    return with_measures(labels, template.sizes, result, series.long_names(move))


def _survival(
    runs: xr.Dataset, along: Hashable, discard: float | None, report: Report
) -> xr.Dataset:
    template = _runs(runs.headcount, along)
    result, agents = survival.blank(template.size), _parameter(template, "agents")
    arrays = [runs.headcount, runs.score]
    for where, times, first, (counts, score) in _pieces(arrays, along, discard, whole=True):
        measured = survival.measure_survival(counts, score, agents[where], times, first)
        for name, column in measured.items():
            result[name][where] = column
        report(len(where))
    labels = xr.Dataset(coords=template.coords)
    return with_measures(labels, template.sizes, result, survival.LONG_NAMES)


def _runs(array: xr.DataArray, along: Hashable) -> xr.DataArray:
    """The dimensions and coordinates that are left without time."""
    return array.isel({along: 0}, drop=True).drop_vars(["time", "move"], errors="ignore")


def _pieces(
    arrays: list[xr.DataArray], along: Hashable, discard: float | None, *, whole: bool
) -> Iterator[tuple[NDArray[np.int64], Floats, int, list[NDArray[Any]]]]:
    """Some runs at a time: their rows, their times, the first to keep, and each array by row.

    Unless `whole`, the arrays begin at that first sample.
    """
    template, time = _runs(arrays[0], along), arrays[0].time.variable
    rows = xr.Variable(template.dims, np.arange(template.size).reshape(template.shape))
    varying = [dimension for dimension in time.dims if dimension != along]
    for position in np.ndindex(*(time.sizes[dimension] for dimension in varying)):
        place = dict(zip(varying, position, strict=True))
        times = _run_times(time.isel(place).values)
        first = series.first_kept(discard, times[0], _interval(times), len(times))
        own, kept = rows.isel(place), {**place, along: slice(0 if whole else first, len(times))}
        parts = [array.variable.isel(kept).transpose(*own.dims, along) for array in arrays]
        for slab in slabs(own.shape, parts[0].shape[-1]):
            where = own[slab].values.ravel()
            yield where, times, first, [part[slab].values.reshape(len(where), -1) for part in parts]


def unsettled_notice(settled: np.ndarray) -> str | None:
    if settled.all():
        return None
    return (
        f"{settled.size - settled.sum():,} of {settled.size:,} runs have not settled, so their "
        "amplitude and period are NaN. Run longer: raise `periods` or `duration`. (About 1% of "
        "settled runs also fail this test, by chance.)"
    )


def _weight(runs: xr.Dataset, move: str) -> tuple[xr.DataArray, Hashable]:
    """The weight on one move, and the dimension along which time passes."""
    series.move_index(move)
    if not isinstance(runs, xr.Dataset):
        raise TypeError(f"runs must be an xarray Dataset with `weight`, but is {type(runs)}")
    if "weight" not in runs:
        raise ValueError(
            f"runs must have the variable `weight`, but has {', '.join(map(str, runs)) or 'none'}. "
            "A sweep with `trajectories: false` stores only its measures."
        )
    weight = runs["weight"]
    if "move" in weight.dims:
        named = "move" in weight.coords
        weight = weight.sel(move=move) if named else weight.isel(move=series.move_index(move))
    elif "move" in weight.coords and weight.move != move:
        only = weight.move.item()
        raise ValueError(f"runs holds only the weight on {only}, not {move}; pass move={only!r}")
    along = "time" if "time" in weight.dims else "sample"
    if "time" not in weight.coords or along not in weight.time.dims or not weight.sizes[along]:
        raise ValueError("weight must have a `time` coordinate, along `time` or `sample`")
    return weight, along


def _parameter(template: xr.DataArray, name: str) -> Floats:
    """Each run's value of a parameter, or NaN if the dataset does not say."""
    if name not in template.coords or template[name].dtype.kind not in "iuf":
        return np.full(template.size, np.nan)
    return np.ravel(template[name].broadcast_like(template).values).astype(float)


def _run_times(times: Floats) -> Floats:
    """A run ends where its times turn NaN."""
    if times.dtype.kind not in "iuf":
        raise TypeError(values.complaint("time", times.dtype, "made of plain numbers"))
    times = times[: np.isfinite(times).sum()].astype(float)
    interval = _interval(times)
    if not (len(times) and interval > 0 and np.allclose(np.diff(times), interval, 1e-2, 0)):
        raise ValueError(values.complaint("time", times, "increasing in even steps"))
    return times


def _interval(times: Floats) -> float:
    return float((times[-1] - times[0]) / (len(times) - 1)) if len(times) > 1 else 1.0
