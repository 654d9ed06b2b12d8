"""Showing how far long work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

lazy from tqdm import tqdm

type Report = Callable[[float], None]


@contextmanager
def progress(title: str, total: float) -> Iterator[Report]:
    """Yield a function that reports work done, from any thread. Short calls show nothing."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda _: None
        return

    lock = Lock()
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} left"
    with tqdm(desc=title, total=total, delay=1, leave=False, smoothing=0, bar_format=layout) as bar:

        def report(work: float) -> None:
            with lock:
                bar.update(min(work, total - bar.n))  # The total is only an expectation.

        yield report


def progress_lines(title: str, total: float, seconds: float = 60) -> Report:
    """For jobs that share a terminal or write to a log: a line now and then, in place of a bar."""
    began = shown = time.monotonic()
    done = 0.0

    def report(work: float) -> None:
        nonlocal done, shown
        done += work
        now = time.monotonic()
        if now - shown >= seconds and 0 < done < total:
            shown = now
            left = tqdm.format_interval((now - began) * (total / done - 1))
            print(f"{title}: {done / total:.0%} done, {left} left", file=sys.stderr, flush=True)

    return report
