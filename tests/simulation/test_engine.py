"""Threads, interruption, progress and memory."""

import os
import pty
import signal
import subprocess
import sys
import termios
import threading
import time
import tracemalloc

import pytest

from rsp_core.runtime.progress import progress_lines

ENDLESS = """
import signal
from rsp_core import {0}
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background shell ignores it.
print("ready", flush=True)
{0}(epsilon=0.01, payoffs=(1, 1, 1), seed=range(4), duration=1e9, interval=1e8, {1})
"""


def endless(size, stderr):
    call = "evolve" if "population" in size else "simulate"
    command = [sys.executable, "-c", ENDLESS.format(call, size)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr)
    assert process.stdout.readline() == b"ready\n"
    return process


@pytest.mark.parametrize(
    "size",
    [
        "memory=20, agents=100",
        "memory=20_000, agents=50_000",
        "population={9: 5, 10**6: 20}, rho=0.1, kappa=1",
    ],
)
def test_ctrl_c_stops_a_run_that_is_quiet_in_a_pipe(size):
    with endless(size, subprocess.PIPE) as process:
        try:
            time.sleep(1.5)
            process.send_signal(signal.SIGINT)
            sent = time.monotonic()
            first_output = process.stderr.readline()
            assert time.monotonic() - sent < 1
            assert first_output.startswith(b"Traceback")
            assert b"KeyboardInterrupt" in process.stderr.read()
        finally:
            process.kill()


def test_a_terminal_shows_the_time_left():
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with endless("memory=20, agents=100", terminal) as process:
        os.close(terminal)
        try:
            shown = os.read(screen, 1000)
        finally:
            process.kill()
            os.close(screen)
    assert b"Simulating" in shown
    assert b" left" in shown


def test_jobs_report_in_lines(capsys):
    progress_lines("Quick", 4)(1)
    progress_lines("Slow", 4, seconds=0)(1)
    assert capsys.readouterr().err == "Slow: 25% done, 00:00 left\n"


def test_the_gil_is_released(simulate, monkeypatch):
    """With the whole run in one compiled call, Python still runs during most of it."""
    monkeypatch.setattr("rsp_core.kernel.batch.STEP", 2**60)
    simulate()
    run = threading.Thread(target=simulate, kwargs={"duration": 5e6, "interval": 5e6})
    ticks = [time.monotonic()]
    run.start()
    while run.is_alive():
        time.sleep(0.001)
        ticks.append(time.monotonic())
    assert len(ticks) > 20


@pytest.mark.parametrize(
    ("call", "size"),
    [("simulate", {"agents": 10_000}), ("evolve", {"population": {4: 5000, 9: 5000}})],
)
def test_memory_does_not_grow_with_the_number_of_pairings(request, call, size):
    def peak(duration):
        tracemalloc.start()
        request.getfixturevalue(call)(**size, duration=duration, interval=duration / 100)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(4000) < peak(4) + 200_000  # Room for a longer table of Poisson probabilities.
