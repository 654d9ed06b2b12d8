"""Gathering a sweep's shards into its results file."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import netCDF4
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.analysis import series
from rsp_core.analysis.measure import unsettled_notice, with_measures
from rsp_core.analysis.scaling import FEWEST_MEMORIES, period_scaling
from rsp_core.analysis.slabs import slabs
from rsp_core.model import labels
from rsp_core.model.grid import SAMPLE_BYTES, Grid
from rsp_core.runtime.progress import Report, progress_lines
from rsp_core.sweep import store
from rsp_core.sweep.plan import Plan
from rsp_core.sweep.predictions import predictions


def merge(plan: Plan, name: str) -> list[str]:
    """Write the sweep's results file. Returns notices of any values that it lacks."""
    sweep = plan.config.sweeps[name]
    grid = sweep.grid
    measures = series.blank(grid.size)
    theory, theory_notice = predictions(sweep, name)
    report = progress_lines(f"Merging {name}", 2 * grid.size)
    with (
        store.atomically(plan.layout.result(name)) as draft,
        # Shards go by seed and results by ε, and netCDF is slow to write one run at a time. So
        # trajectories are put in order in a plain file first.
        tempfile.TemporaryFile(dir=draft.parent) as ordered,
    ):
        for file, rows, places in _shards(plan, name):
            for variable, column in measures.items():
                column[rows] = file[variable][:][places]
            if sweep.trajectories:
                _scatter(file, rows, places, ordered, max(grid.samples))
            report(len(rows))

        result = with_measures(labels.dataset(grid, {}), grid.sizes, measures, sweep.move)
        if grid.rate.name != "epsilon" and len(grid.memory.values) >= FEWEST_MEMORIES:
            result = result.assign(period_scaling(result))
        result = result.assign(theory).assign_attrs(sweep.provenance())
        (result.assign_coords(labels.times(grid)) if sweep.trajectories else result).to_netcdf(
            draft, engine="netcdf4"
        )
        if sweep.trajectories:
            _append_weight(draft, grid, result, ordered, report)
    return list(filter(None, [unsettled_notice(measures["settled"]), theory_notice]))


def _shards(
    plan: Plan, name: str
) -> Iterator[tuple[netCDF4.Dataset, NDArray[np.int64], NDArray[np.int64]]]:
    """Each shard's open file, the grid's rows that it holds, and their places in it."""
    grid = plan.config.sweeps[name].grid
    for shard in plan.shards[name]:
        path = plan.layout.shard(shard.name)
        rows = grid.rows(shard.begin, shard.end)
        wanted = store.run_keys(grid, rows)
        damaged = f"{path} does not hold the runs it should; delete it and run again"
        try:
            file = netCDF4.Dataset(path)
        except OSError as error:
            raise ValueError(f"{damaged} ({error.strerror})") from None
        with file:
            file.set_auto_mask(False)
            keys = file["key"][:].view(wanted.dtype).ravel()
            if not np.array_equal(np.sort(keys), np.sort(wanted)):
                raise ValueError(damaged)
            places = np.empty_like(rows)
            places[np.argsort(wanted)] = np.argsort(keys)
            yield file, rows, places


def _scatter(
    file: netCDF4.Dataset,
    rows: NDArray[np.int64],
    places: NDArray[np.int64],
    ordered: IO[bytes],
    longest: int,
) -> None:
    """Copy each run to its row's position, padded with NaN to the longest."""
    targets = rows[np.argsort(places)]
    ends = np.cumsum(file["samples"][:])
    begins = np.append(0, ends[:-1])
    padded = np.empty((longest, 3))
    for slab in slabs([len(rows)], 3 * longest):
        first = begins[slab][0]
        weights = file["weight"][first : ends[slab][-1]]
        for row, begin, end in zip(targets[slab], begins[slab], ends[slab], strict=True):
            padded[: end - begin], padded[end - begin :] = (
                weights[begin - first : end - first],
                np.nan,
            )
            ordered.seek(row * longest * SAMPLE_BYTES)
            ordered.write(padded.data)


def _append_weight(
    path: Path, grid: Grid, result: xr.Dataset, ordered: IO[bytes], report: Report
) -> None:
    along, longest = labels.time_dimension(grid), max(grid.samples)
    extra = [str(name) for name in result.coords if name not in result.dims]
    runs = np.broadcast_to(False, tuple(grid.sizes.values()))
    with netCDF4.Dataset(path, "a") as file:
        weight = file.createVariable("weight", "f8", (*grid.sizes, along, "move"), fill_value=False)
        weight.long_name = labels.LONG_NAMES["weight"]
        weight.coordinates = " ".join(extra if along == "time" else [*extra, "time"])
        ordered.seek(0)
        for slab in slabs(runs.shape, 3 * longest):
            count = np.size(runs[slab])
            data = np.frombuffer(ordered.read(count * longest * SAMPLE_BYTES))
            weight[(*slab, ...)] = data.reshape(*np.shape(runs[slab]), longest, 3)
            report(count)
