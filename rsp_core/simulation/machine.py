"""What this machine can spare."""

import os

import psutil


def cores() -> int:
    """The cores that this process may use, which a scheduler or `taskset` can restrict."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def free_memory() -> int:
    return int(psutil.virtual_memory().available)


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"
