"""Running the real commands, and watching them."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
RESULT = Path("results/small.nc")
CHECKPOINTS = "results/.store/checkpoints/*.npz"
PATIENCE, PAUSE = 100, 0.01  # Seconds to wait for a condition, and between looks.


def call(program, *arguments, fails=False, **options):
    with started(program, *arguments, **options) as process:
        return finish(process, fails)


def finish(process, fails=False):
    output = process.communicate(timeout=2 * PATIENCE)[0]
    assert bool(process.returncode) == fails, output
    assert "Traceback" not in output, output
    return output


@contextmanager
def started(program, *arguments, **options):
    """In a process group of its own, which does not outlive the test."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    command = [BIN / program, *arguments]
    with subprocess.Popen(command, start_new_session=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert not process or process.poll() is None, process.communicate()[0]
        assert time.monotonic() < deadline
        time.sleep(PAUSE)
    return found


def wait_for(pattern, process):
    return wait_until(lambda: list(Path().glob(pattern)), process)


def simulators(process):
    """The descendants that are simulating, and not those that launched them."""
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if child.cmdline()[1:4] == ["-P", "-m", "rsp_core.cli.jobs"]:
                found += [child] * ("simulate" in child.cmdline())
    return found


def let_play(job):
    """Wait until a job is past its imports, as it then catches SIGTERM, and has played a while."""
    wait_until(lambda: in_mask(job, "SigCgt", signal.SIGTERM))
    enough = sum(job.cpu_times()[:2]) + 0.4
    wait_until(lambda: sum(job.cpu_times()[:2]) >= enough)


def in_mask(process, mask, number):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split(f"{mask}:")[1].split()[0], 16) >> (number - 1) & 1


def shard_times():
    return {path: path.stat().st_mtime_ns for path in Path("results/.store/shards").glob("*.nc")}
