"""Computing a shard: one job's runs and their measures, in one file."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import netCDF4
import numpy as np

from rsp_core.analysis import series
from rsp_core.model.grid import SAMPLE_BYTES
from rsp_core.runtime.progress import progress_lines
from rsp_core.simulation.engine import play_all
from rsp_core.simulation.packing import Batch, pack
from rsp_core.sweep import needs, store
from rsp_core.sweep.plan import Shard
from rsp_core.sweep.sections import Sweep

_GROUP_BYTES = 16 * 2**20
_GROUP_RUNS = 4096


def write_shard(sweep: Sweep, shard: Shard, path: Path) -> None:
    grid, move = sweep.grid, series.move_index(sweep.move)
    all_rows = grid.rows(shard.begin, shard.end)
    report = progress_lines(f"Shard {shard.name[:8]}", grid.work(all_rows).sum())
    with store.atomically(path) as draft, netCDF4.Dataset(draft, "w") as file:
        _define(file, len(all_rows), int(grid.lengths(all_rows).sum()) if sweep.trajectories else 0)
        runs_done = samples_done = 0
        for group in _groups(pack(grid.cohorts(all_rows), needs.BATCH_BYTES)):
            cohort = group[0].cohort
            rows = [run.row for batch in group for run in batch.runs]
            weights = np.empty((len(rows), cohort.samples, 3))
            play_all(iter(group), dict(zip(rows, weights, strict=True)), 1, report)

            measures = series.measure_series(
                weights[:, sweep.first_kept(cohort.interval, cohort.samples) :, move],
                cohort.interval,
                cohort.memory,
                [run.epsilon for batch in group for run in batch.runs],
            )
            runs = slice(runs_done, runs_done := runs_done + len(rows))
            keys = store.run_keys(grid, np.array(rows))
            file["key"][runs] = keys.view(np.uint8).reshape(-1, store.KEY_BYTES)
            file["samples"][runs] = cohort.samples
            for name, column in measures.items():
                file[name][runs] = column
            if sweep.trajectories:
                samples = slice(samples_done, samples_done := samples_done + weights.size // 3)
                file["weight"][samples] = weights.reshape(-1, 3)


def _define(file: netCDF4.Dataset, runs: int, samples: int) -> None:
    """Trajectories lie end to end, in the order of the runs."""
    file.set_fill_off()
    file.format_version = store.FORMAT_VERSION
    file.createDimension("run", runs)
    file.createDimension("byte", store.KEY_BYTES)
    file.createVariable("key", "u1", ("run", "byte"))
    file.createVariable("samples", "i8", ("run",))
    for name, column in series.blank(0).items():
        file.createVariable(name, "i1" if column.dtype == bool else "f8", ("run",))
    if samples:
        file.createDimension("sample", samples)
        file.createDimension("move", 3)
        file.createVariable("weight", "f8", ("sample", "move"))


def _groups(batches: Iterator[Batch]) -> Iterator[list[Batch]]:
    """Batches of one memory, and so of one length, few enough to hold their trajectories."""
    for _, alike in groupby(batches, key=lambda batch: batch.cohort.memory):
        group, runs = [], 0
        for batch in alike:
            group.append(batch)
            runs += len(batch.runs)
            if runs >= min(_GROUP_RUNS, _GROUP_BYTES / (SAMPLE_BYTES * batch.cohort.samples)):
                yield group
                group, runs = [], 0
        if group:
            yield group
