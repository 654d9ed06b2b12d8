"""Editing the files that `rsp init` wrote in the working directory."""

from pathlib import Path


def edit(old, new, path=Path("slurm/config.yaml")):
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def look_often(seconds=5):
    """At the queue. The plugin waits 40 seconds at first."""
    edit("keep-going", f"slurm-init-seconds-before-status-checks: {seconds}\nkeep-going")


def submit_merges():
    lowered = "from rsp_core.cli import requests\nrequests._SMALL_SECONDS = 0\n"
    edit("PLAN, JOB =", f"{lowered}PLAN, JOB =", Path("Snakefile"))
