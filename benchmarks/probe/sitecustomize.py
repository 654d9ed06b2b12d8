"""On PYTHONPATH, makes each job record its times and peak memory in the folder $RSP_PROBE."""

import atexit
import json
import os
import resource
import sys
import time
from pathlib import Path

if "rsp_core.cli.jobs" in sys.orig_argv:
    began, kernel = time.perf_counter(), 0.0
    from rsp_core.kernel.batch import Playing

    play = Playing.__iter__

    def timed(self):
        global kernel
        begin = time.perf_counter()
        for work in play(self):
            kernel += time.perf_counter() - begin
            yield work
            begin = time.perf_counter()

    @atexit.register
    def record():
        job = sys.orig_argv[sys.orig_argv.index("rsp_core.cli.jobs") + 2]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        figures = {"job": job, "wall": time.perf_counter() - began, "kernel": kernel, "peak": peak}
        Path(os.environ["RSP_PROBE"], f"{os.getpid()}.json").write_text(json.dumps(figures))

    Playing.__iter__ = timed
