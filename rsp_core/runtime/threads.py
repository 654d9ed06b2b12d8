"""Doing compiled work on threads, in steps short enough to interrupt."""

from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event, Lock

from rsp_core.model import values
from rsp_core.runtime import machine
from rsp_core.runtime.progress import Report

MAX_WORKERS = 4096

# Does a little work whenever it is asked for an item, and yields how much.
type Task = Iterator[float]


def thread_count(workers: object) -> int:
    return machine.cores() if workers is None else values.whole("workers", workers, 1, MAX_WORKERS)


def run_all(tasks: Iterator[Task], workers: int, report: Report) -> None:
    """Run every task to its end. An error or Ctrl-C stops every thread."""
    stop, lock = Event(), Lock()

    def work() -> None:
        while not stop.is_set():
            with lock:
                task = next(tasks, None)
            if task is None:
                return
            for done in task:
                if stop.is_set():
                    return
                report(done)

    with ThreadPoolExecutor(workers) as pool:
        try:
            threads = [pool.submit(work) for _ in range(workers)]
            wait(threads, return_when=FIRST_EXCEPTION)
        finally:
            stop.set()
    for thread in threads:
        thread.result()
