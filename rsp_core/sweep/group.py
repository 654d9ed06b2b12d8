"""Measuring finished runs many at a time, which is faster for short ones."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from rsp_core.analysis import series, survival
from rsp_core.model.cohort import Cohort
from rsp_core.model.grid import Trajectories
from rsp_core.simulation.packing import Batch
from rsp_core.sweep import store
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import Runs

_MOST_BYTES = 16 * 2**20
_MOST_RUNS = 4096


class Group:
    """Batches that wait to be measured."""

    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._waiting: list[tuple[Batch, Trajectories]] = []
        self._runs = self._bytes = 0

    def add(self, batch: Batch, outputs: Trajectories) -> None:
        self._waiting.append((batch, outputs))
        self._runs += len(batch.runs)
        self._bytes += sum(array.nbytes for array in outputs.values())

    @property
    def full(self) -> bool:
        return self._runs >= _MOST_RUNS or self._bytes >= _MOST_BYTES

    def measured(self) -> Iterator[Runs]:
        """Empty the group."""
        waiting, self._waiting, self._runs, self._bytes = self._waiting, [], 0, 0
        for _, alike in groupby(waiting, key=lambda entry: _likeness(entry[0].cohort)):
            batches, (outputs, *others) = zip(*alike, strict=True)
            if others:
                outputs = {k: np.concatenate([o[k] for o in (outputs, *others)]) for k in outputs}
            yield _measure(self._sweep, batches, outputs)


def _likeness(cohort: Cohort) -> tuple[object, ...]:
    return cohort.memory, cohort.counts, cohort.interval, cohort.samples


def _measure(sweep: Sweep, batches: tuple[Batch, ...], outputs: Trajectories) -> Runs:
    cohort, runs = batches[0].cohort, [run for batch in batches for run in batch.runs]
    first = sweep.first_kept(cohort.interval, cohort.samples)
    keys = store.run_keys(sweep.grid, np.array([run.row for run in runs]))
    columns: series.Measures = {
        "key": keys.view(np.uint8).reshape(-1, store.KEY_BYTES),
        "samples": np.full(len(runs), cohort.samples),
    }
    columns |= series.measure_series(
        outputs["weight"][:, first:, series.move_index(sweep.move)],
        cohort.interval,
        list(cohort.present),
        [run.epsilon for run in runs],
    )
    if cohort.counts:
        counts, score = (outputs[name].swapaxes(1, 2) for name in ("headcount", "score"))
        times = cohort.interval * np.arange(cohort.samples, dtype=float)
        columns |= survival.measure_survival(counts, score, cohort.agents, times, first)
    kept = outputs if sweep.trajectories else {}
    return Runs(columns, {name: list(array) for name, array in kept.items()})
