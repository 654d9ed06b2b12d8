"""Computing a shard: one job's runs and their measures, in one file."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import netCDF4
import numpy as np

from rsp_core.analysis import series, survival
from rsp_core.model.grid import Grid, Trajectories
from rsp_core.runtime.progress import progress_lines
from rsp_core.simulation.engine import play_all
from rsp_core.simulation.packing import Batch, pack
from rsp_core.sweep import needs, store
from rsp_core.sweep.plan import Shard
from rsp_core.sweep.sections import Sweep

_GROUP_BYTES = 16 * 2**20
_GROUP_RUNS = 4096


def write_shard(sweep: Sweep, shard: Shard, path: Path) -> None:
    grid = sweep.grid
    all_rows = grid.rows(shard.begin, shard.end)
    report = progress_lines(f"Shard {shard.name[:8]}", grid.work(all_rows).sum())
    with store.atomically(path) as draft, netCDF4.Dataset(draft, "w") as file:
        kept = int(grid.lengths(all_rows).sum()) if sweep.trajectories else 0
        _define(file, grid, len(all_rows), kept)
        runs_done = samples_done = 0
        for group in _groups(pack(grid, all_rows, needs.BATCH_BYTES), grid.sample_bytes):
            length = group[0].cohort.samples
            rows = [run.row for batch in group for run in batch.runs]
            outputs = grid.empty_trajectories(len(rows), length)
            places = {row: place for place, row in enumerate(rows)}
            play_all(iter(group), outputs, places.__getitem__, 1, report)

            runs = slice(runs_done, runs_done := runs_done + len(rows))
            keys = store.run_keys(grid, np.array(rows))
            file["key"][runs] = keys.view(np.uint8).reshape(-1, store.KEY_BYTES)
            file["samples"][runs] = length
            for name, column in _measures(sweep, group, outputs).items():
                file[name][runs] = column
            samples = slice(samples_done, samples_done := samples_done + len(rows) * length)
            for name, array in outputs.items() if sweep.trajectories else ():
                file[name][samples] = array.reshape(-1, array.shape[-1])


def _measures(sweep: Sweep, group: list[Batch], outputs: Trajectories) -> series.Measures:
    cohort = group[0].cohort
    first = sweep.first_kept(cohort.interval, cohort.samples)
    measures = series.measure_series(
        outputs["weight"][:, first:, series.move_index(sweep.move)],
        cohort.interval,
        list(cohort.present),
        [run.epsilon for batch in group for run in batch.runs],
    )
    if cohort.counts:
        counts, score = (outputs[name].swapaxes(1, 2) for name in ("headcount", "score"))
        times = cohort.interval * np.arange(cohort.samples, dtype=float)
        measures |= survival.measure_survival(counts, score, cohort.agents, times, first)
    return measures


def _define(file: netCDF4.Dataset, grid: Grid, runs: int, samples: int) -> None:
    """Trajectories lie end to end, in the order of the runs."""
    file.set_fill_off()
    file.format_version = store.FORMAT_VERSION
    file.createDimension("run", runs)
    file.createDimension("byte", store.KEY_BYTES)
    file.createVariable("key", "u1", ("run", "byte"))
    file.createVariable("samples", "i8", ("run",))
    measures = series.blank(0)
    if grid.evolving:
        file.createDimension("memory", len(grid.memories))
        file.createVariable("memory", "i8", ("memory",))[:] = grid.memories
        measures |= survival.blank(0, 0)
    for name, column in measures.items():
        dimensions = ("run", "memory")[: column.ndim]
        file.createVariable(name, "i1" if column.dtype == bool else "f8", dimensions)
    if samples:
        file.createDimension("sample", samples)
        for name, width in grid.columns.items():
            along = "move" if name == "weight" else "memory" if grid.evolving else f"{name}_column"
            if along not in file.dimensions:
                file.createDimension(along, width)
            file.createVariable(name, "f8", ("sample", along))


def _groups(batches: Iterator[Batch], sample_bytes: int) -> Iterator[list[Batch]]:
    """Batches that are measured alike, few enough to hold their trajectories."""

    def likeness(batch: Batch) -> tuple[object, ...]:
        cohort = batch.cohort
        return cohort.memory, cohort.counts, cohort.interval, cohort.samples

    for _, alike in groupby(batches, key=likeness):
        group, runs = [], 0
        for batch in alike:
            group.append(batch)
            runs += len(batch.runs)
            if runs >= min(_GROUP_RUNS, _GROUP_BYTES / (sample_bytes * batch.cohort.samples)):
                yield group
                group, runs = [], 0
        if group:
            yield group
