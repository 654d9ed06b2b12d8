"""Gathering a sweep's shards into its results file."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import netCDF4
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.analysis import series, survival
from rsp_core.analysis.estimate import estimate
from rsp_core.analysis.measure import unsettled_notice, with_measures
from rsp_core.analysis.scaling import FEWEST_MEMORIES, period_scaling
from rsp_core.analysis.slabs import slabs
from rsp_core.model import labels
from rsp_core.model.grid import Grid
from rsp_core.runtime.progress import Report, progress_lines
from rsp_core.sweep import store
from rsp_core.sweep.plan import Plan
from rsp_core.sweep.predictions import mean_fields, predictions


def merge(plan: Plan, name: str) -> list[str]:
    """Write the sweep's results file. Returns notices of any values that it lacks."""
    sweep = plan.config.sweeps[name]
    grid = sweep.grid
    cycles = series.blank(grid.size)
    fates = survival.blank(grid.size, len(grid.memories)) if grid.evolving else {}
    theory, theory_notice = predictions(sweep, name)
    kept = grid.columns if sweep.trajectories else {}
    report = progress_lines(f"Merging {name}", (1 + len(kept)) * grid.size)
    with store.atomically(plan.layout.result(name)) as draft, ExitStack() as stack:
        # Shards go by seed and results by ε, and netCDF is slow to write one run at a time. So
        # trajectories are put in order in plain files first.
        ordered = {
            key: stack.enter_context(tempfile.TemporaryFile(dir=draft.parent)) for key in kept
        }
        for file, rows, places in _shards(plan, name):
            for variable, column in (cycles | fates).items():
                column[rows] = file[variable][:][places]
            for variable, copy in ordered.items():
                _scatter(file, variable, rows[np.argsort(places)], copy, max(grid.samples))
            report(len(rows))

        result = labels.dataset(grid, {})
        result = with_measures(result, grid.sizes, cycles, series.long_names(sweep.move))
        by_memory = {**grid.sizes, "memory": len(grid.memories)}
        result = with_measures(result, by_memory, fates, survival.LONG_NAMES)
        if grid.rate.name != "epsilon" and grid.sizes.get("memory", 1) >= FEWEST_MEMORIES:
            result = result.assign(period_scaling(result))
        result = result.assign(theory).assign_attrs(sweep.provenance())
        result = result.assign_coords(labels.times(grid) if kept else {})
        result = result.assign(mean_fields(grid, name) if sweep.mean_field else {})
        result.to_netcdf(draft, engine="netcdf4")
        for variable, copy in ordered.items():
            _append(draft, variable, grid, result, copy, report)
        if grid.followed:
            with xr.open_dataset(draft, engine="netcdf4") as runs:
                estimates = estimate(runs, move=sweep.move).load()
            estimates.to_netcdf(draft, "a", engine="netcdf4")
    return list(filter(None, [unsettled_notice(cycles["settled"]), theory_notice]))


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
    file: netCDF4.Dataset, name: str, rows: NDArray[np.int64], ordered: IO[bytes], longest: int
) -> None:
    """Copy each of the file's runs to its row's position, padded with NaN to the longest."""
    ends = np.cumsum(file["samples"][:])
    begins = np.append(0, ends[:-1])
    padded = np.empty((longest, file[name].shape[1]))
    for slab in slabs([len(rows)], padded.size):
        first = begins[slab][0]
        data = file[name][first : ends[slab][-1]]
        for row, begin, end in zip(rows[slab], begins[slab], ends[slab], strict=True):
            padded[: end - begin], padded[end - begin :] = data[begin - first : end - first], np.nan
            ordered.seek(row * padded.nbytes)
            ordered.write(padded.data)


def _append(
    path: Path, name: str, grid: Grid, result: xr.Dataset, ordered: IO[bytes], report: Report
) -> None:
    dimensions, kind = labels.layout(grid, name)
    shape = max(grid.samples), *grid.trajectories[name].values()
    runs = np.broadcast_to(False, tuple(grid.sizes.values()))
    with netCDF4.Dataset(path, "a") as file:
        variable = file.createVariable(name, np.dtype(kind).str, dimensions, fill_value=False)
        variable.long_name = labels.LONG_NAMES[name]
        variable.coordinates = " ".join(
            str(key)
            for key, coordinate in result.coords.items()
            if key not in result.dims and set(coordinate.dims) <= set(dimensions)
        )
        ordered.seek(0)
        for slab in slabs(runs.shape, math.prod(shape)):
            count = np.size(runs[slab])
            data = np.frombuffer(ordered.read(8 * count * math.prod(shape)))
            variable[(*slab, ...)] = data.reshape(*np.shape(runs[slab]), *shape)
            report(count)
