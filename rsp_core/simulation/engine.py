"""Playing batches on threads."""

from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event, Lock

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.batch import play
from rsp_core.simulation.packing import Batch
from rsp_core.simulation.progress import Report


def play_all(
    batches: Iterator[Batch],
    outputs: NDArray[np.float64] | Mapping[int, NDArray[np.float64]],
    workers: int,
    report: Report,
) -> None:
    """Write each run's weights to `outputs[row]`. An error or Ctrl-C stops every thread."""
    stop, lock = Event(), Lock()

    def work() -> None:
        while not stop.is_set():
            with lock:
                batch = next(batches, None)
            if batch is None:
                return
            weights = [outputs[run.row] for run in batch.runs]
            for done in play(batch.build, batch.cohort, batch.rules, weights):
                if stop.is_set():
                    return
                report(done * len(weights))

    with ThreadPoolExecutor(workers) as pool:
        try:
            threads = [pool.submit(work) for _ in range(workers)]
            wait(threads, return_when=FIRST_EXCEPTION)
        finally:
            stop.set()
    for thread in threads:
        thread.result()
