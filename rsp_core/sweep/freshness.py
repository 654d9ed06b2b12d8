"""Telling Snakemake that a results file no longer matches its sweep.

Snakemake judges by file times, and by records in the working directory. Neither notices a config
that is changed back, or a results folder shared by two directories. The file's own digest does.
"""

import os
import time
from collections.abc import Container
from pathlib import Path

import netCDF4

from rsp_core.files.opening import check_origin
from rsp_core.sweep.config import Config
from rsp_core.sweep.pennies import OUTPUTS, Pennies


def is_current(config: Config, sweep: str) -> bool:
    return _digest(config.layout.result(sweep)) == config.requests[sweep].digest()


def _digest(path: Path) -> object:
    """None for a file that is absent or damaged. One that no workflow wrote is an error."""
    try:
        with netCDF4.Dataset(path) as file:
            attributes = {name: file.getncattr(name) for name in file.ncattrs()}
    except OSError:
        return None
    try:
        check_origin(path, attributes)
        if "format_version" not in attributes:
            raise ValueError(f"{path} was saved from Python")
    except ValueError as error:
        raise ValueError(f"{error}. It is not replaced; to go on, move it away") from None
    return attributes.get("digest")


def update_stamps(config: Config, waiting: Container[str]) -> None:
    """A sweep that is `waiting` for runs is marked as ready later, by the rule `gather`."""
    layout = config.layout
    for name in config.requests:
        current = is_current(config, name)
        for stamp in layout.stamp(name), layout.ready(name):
            _update(stamp, layout.result(name), current)
        if name in waiting:
            layout.ready(name).unlink()
    for job, digest in (config.pennies or Pennies()).digests().items():
        paths = [layout.pennies / name for name in OUTPUTS[job]]
        current = _digest(paths[2]) == digest and all(map(Path.exists, paths))
        oldest = min(paths, key=os.path.getmtime) if current else paths[0]
        _update(layout.pennies_stamp(job), oldest, current)
    shown = layout.report.is_file() and config.digest().encode() in layout.report.read_bytes()
    _update(layout.report_stamp, layout.report, shown)


def _update(stamp: Path, output: Path, current: bool) -> None:
    """Leave the stamp, an input of the output's job, newer than it only if it is stale."""
    stamp.parent.mkdir(parents=True, exist_ok=True)
    if not current:
        # New content too, as Snakemake ignores a newer file whose checksum it has seen.
        stamp.write_text(f"{time.time_ns()}\n")
        return
    stamp.touch()
    written = output.stat().st_mtime
    os.utime(stamp, (written - 1, written - 1))
