"""Telling Snakemake that a results file no longer matches its sweep.

Snakemake judges by file times, and by records in the working directory. Neither notices a config
that is changed back, or a results folder shared by two directories. The file's own digest does.
"""

import os
import time

import netCDF4

from rsp_core.sweep.config import Config


def is_current(config: Config, sweep: str) -> bool:
    try:
        with netCDF4.Dataset(config.layout.result(sweep)) as file:
            return getattr(file, "digest", None) == config.requests[sweep].digest()
    except OSError:
        return False


def update_stamp(config: Config, sweep: str) -> None:
    """Leave the stamp, an input of the merge, newer than the results file only if that is stale."""
    stamp = config.layout.stamp(sweep)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    if not is_current(config, sweep):
        # New content too, as Snakemake ignores a newer file whose checksum it has seen.
        stamp.write_text(f"{time.time_ns()}\n")
        return
    stamp.touch()
    written = config.layout.result(sweep).stat().st_mtime
    os.utime(stamp, (written - 1, written - 1))
