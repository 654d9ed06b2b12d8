"""Measuring whole datasets."""

import warnings
from collections.abc import Hashable, Mapping

import numpy as np
import xarray as xr

from rsp_core.analysis import series
from rsp_core.analysis.noise import Floats
from rsp_core.analysis.slabs import slabs
from rsp_core.model import values
from rsp_core.runtime.progress import progress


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
    """
    weight, along = _weight(runs, move)
    template = weight.isel({along: 0}, drop=True).drop_vars(["time", "move"], errors="ignore")
    result = series.blank(template.size)
    rows = xr.Variable(template.dims, np.arange(template.size).reshape(template.shape))
    memory, epsilon = (_parameter(template, name) for name in ("memory", "epsilon"))

    time = weight.time.variable
    varying = [dimension for dimension in time.dims if dimension != along]
    with progress("Measuring", template.size) as report:
        for position in np.ndindex(*(time.sizes[dimension] for dimension in varying)):
            place = dict(zip(varying, position, strict=True))
            kept, interval = _kept_samples(time.isel(place).values, discard)
            part = weight.variable.isel({**place, along: kept}).transpose(..., along)
            for slab in slabs(part.shape[:-1], part.shape[-1]):
                where = rows.isel(place)[slab].values.ravel()
                data = part[slab].values.reshape(len(where), -1)
                if not np.isfinite(data).all():
                    raise ValueError("weight must be finite wherever time is, but has NaN or inf")
                measured = series.measure_series(data, interval, memory[where], epsilon[where])
                for name, column in measured.items():
                    result[name][where] = column
                report(len(where))

    if notice := unsettled_notice(result["settled"]):
        warnings.warn(notice, UnsettledWarning, stacklevel=2)
    return with_measures(
        xr.Dataset(coords=template.coords, attrs=runs.attrs), template.sizes, result, move
    )


def with_measures(
    labels: xr.Dataset,
    sizes: Mapping[Hashable, int] | Mapping[str, int],
    measures: series.Measures,
    move: str,
) -> xr.Dataset:
    """Add flat columns of measures to a dataset, as variables with these dimensions."""
    return labels.assign(
        {
            name: xr.Variable(
                tuple(sizes),
                column.reshape(tuple(sizes.values())),
                {"long_name": series.long_names(move)[name]},
            )
            for name, column in measures.items()
        }
    )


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


def _kept_samples(times: Floats, discard: float | None) -> tuple[slice, float]:
    """The samples to measure, and the time between them. A run ends where its times turn NaN."""
    if times.dtype.kind not in "iuf":
        raise TypeError(values.complaint("time", times.dtype, "made of plain numbers"))
    samples = int(np.isfinite(times).sum())
    times = times[:samples].astype(float)
    interval = (times[-1] - times[0]) / (samples - 1) if samples > 1 else 1.0
    if not (samples and interval > 0 and np.allclose(np.diff(times), interval, rtol=1e-2, atol=0)):
        raise ValueError(values.complaint("time", times, "increasing in even steps"))
    return slice(series.first_kept(discard, times[0], interval, samples), samples), interval
