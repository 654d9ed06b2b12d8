"""Telling Snakemake that a results file no longer matches its sweep.

Snakemake judges by file times, and by records in the working directory. Neither notices a config
that is changed back, or a results folder shared by two directories. The file's own digest does.
"""

import os
import time
from pathlib import Path

import netCDF4

from rsp_core.sweep.plan import Plan


def is_current(plan: Plan, sweep: str) -> bool:
    try:
        with netCDF4.Dataset(plan.layout.result(sweep)) as file:
            return getattr(file, "digest", None) == plan.digest(sweep)
    except OSError:
        return False


def update_stamp(plan: Plan, sweep: str, stamp: Path) -> None:
    """Leave `stamp`, an input of the merge, newer than the results file only if that is stale."""
    stamp.parent.mkdir(parents=True, exist_ok=True)
    if not is_current(plan, sweep):
        # New content too, as Snakemake ignores a newer file whose checksum it has seen.
        stamp.write_text(f"{time.time_ns()}\n")
        return
    stamp.touch()
    written = plan.layout.result(sweep).stat().st_mtime
    os.utime(stamp, (written - 1, written - 1))
