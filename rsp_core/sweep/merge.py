"""Gathering a sweep's shards into its results file."""

import math
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.analysis import series, survival
from rsp_core.analysis.estimate import estimate
from rsp_core.analysis.measure import unsettled_notice, with_measures
from rsp_core.analysis.scaling import FEWEST_MEMORIES, period_scaling
from rsp_core.analysis.slabs import slabs
from rsp_core.files.writing import add_results, new_variable, write_results
from rsp_core.model import labels
from rsp_core.model.arrays import Floats
from rsp_core.model.grid import Grid
from rsp_core.runtime.drafts import atomically
from rsp_core.runtime.progress import Report, progress_lines
from rsp_core.sweep import store
from rsp_core.sweep.catalogue import locate, read_catalogue
from rsp_core.sweep.conform import conform
from rsp_core.sweep.freshness import is_current
from rsp_core.sweep.plan import Plan
from rsp_core.sweep.predictions import mean_fields, predictions
from rsp_core.sweep.shard_files import read_runs


def merge(plan: Plan, name: str) -> list[str]:
    """Write the sweep's results file. Returns notices of any values that it lacks."""
    sweep = plan.config.sweeps[name]
    grid = sweep.grid
    keys = store.run_keys(grid, np.arange(grid.size))
    sources = locate(sweep, keys, read_catalogue(plan.layout).shards)
    if missing := np.count_nonzero(sources.missing):
        if is_current(plan.config, name):
            return [
                "Its runs are no longer stored, so the file is kept. Delete it to start afresh."
            ]
        raise ValueError(f"{missing:,} runs of {name} are not stored; run the same command again")

    cycles = series.blank(grid.size)
    fates = survival.blank(grid.size, len(grid.memories)) if grid.evolving else {}
    theory, theory_notice = predictions(sweep, name)
    kept = grid.columns if sweep.trajectories else {}
    report = progress_lines(f"Merging {name}", (1 + len(kept)) * grid.size)
    with atomically(plan.layout.result(name)) as draft, ExitStack() as stack:
        # Shards go by seed and results by ε, and netCDF is slow to write one run at a time. So
        # trajectories are put in order in plain files first.
        ordered = {key: stack.enter_context((draft.parent / f".{key}").open("w+b")) for key in kept}
        for shard, rows, places in sources:
            for part, stored in read_runs(shard.path, places, sweep.trajectories):
                runs = conform(stored, shard.form, grid)
                for variable, column in (cycles | fates).items():
                    column[rows[part]] = runs.columns[variable]
                for variable, copy in ordered.items():
                    _scatter(runs.trajectories[variable], rows[part], copy, max(grid.samples))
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
        write_results(result, draft, name)
        for variable, copy in ordered.items():
            _append(draft, variable, grid, result, copy, report)
        if grid.followed:
            with xr.open_dataset(draft, engine="netcdf4") as written:
                estimates = estimate(written, move=sweep.move).load()
            add_results(estimates, draft)
        plan.require_latest()
    return list(filter(None, [unsettled_notice(cycles["settled"]), theory_notice]))


def _scatter(runs: list[Floats], rows: NDArray[np.int64], ordered: IO[bytes], longest: int) -> None:
    """Copy each run to its row's position, padded with NaN to the longest."""
    padded = np.empty((longest, runs[0].shape[1]))
    for row, run in zip(rows.tolist(), runs, strict=True):
        padded[: len(run)], padded[len(run) :] = run, np.nan
        ordered.seek(row * padded.nbytes)
        ordered.write(padded.data)


def _append(
    path: Path, name: str, grid: Grid, result: xr.Dataset, ordered: IO[bytes], report: Report
) -> None:
    dimensions, kind = labels.layout(grid, name)
    shape = max(grid.samples), *grid.trajectories[name].values()
    runs = np.broadcast_to(False, tuple(grid.sizes.values()))
    with new_variable(path, name, labels.LONG_NAMES[name], dimensions, kind, result) as variable:
        ordered.seek(0)
        for slab in slabs(runs.shape, math.prod(shape)):
            count = np.size(runs[slab])
            data = np.frombuffer(ordered.read(8 * count * math.prod(shape)))
            variable[(*slab, ...)] = data.reshape(*np.shape(runs[slab]), *shape)
            report(count)
