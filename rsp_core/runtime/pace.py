"""When a job should save its work: at intervals, and when it is told to stop."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(BaseException):
    """The job has saved its work, and ends unfinished."""


class Pace:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.stopping = False
        self.saved()

    @property
    def due(self) -> bool:
        return self.stopping or time.monotonic() >= self._next

    def saved(self) -> None:
        """Say that nothing is unsaved. This is the point at which a job stops."""
        if self.stopping:
            raise Stopped
        self._next = time.monotonic() + self._seconds

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """Let SIGTERM and Ctrl-C ask for a stop, in place of ending the process."""

        def stop(*_: object) -> None:
            self.stopping = True

        before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
