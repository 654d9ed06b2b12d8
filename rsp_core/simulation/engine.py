"""Playing batches on threads."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.batch import play
from rsp_core.runtime.progress import Report
from rsp_core.runtime.threads import Task, run_all
from rsp_core.simulation.packing import Batch


def play_all(
    batches: Iterator[Batch],
    outputs: NDArray[np.float64] | Mapping[int, NDArray[np.float64]],
    workers: int,
    report: Report,
) -> None:
    """Write each run's weights to `outputs[row]`."""

    def task(batch: Batch) -> Task:
        weights = [outputs[run.row] for run in batch.runs]
        for done in play(batch.build, batch.cohort, batch.rules, weights):
            yield done * len(weights)

    run_all(map(task, batches), workers, report)
