"""What this machine can spare."""

import os

import psutil


def cores() -> int:
    """The cores that this process may use, which a scheduler or `taskset` can restrict."""
    return os.process_cpu_count() or 1


def free_memory() -> int:
    return int(psutil.virtual_memory().available)


def require_memory(state: int, other: int, remedy: str) -> int:
    """Refuse a request that cannot fit, and otherwise return the bytes left for agents' state."""
    free = free_memory()
    if state + other > free:
        if state > other:
            remedy = "fewer agents or a shorter memory"
        agents = f", of which {gigabytes(state)} holds the agents" if state else ""
        raise ValueError(
            f"this needs {gigabytes(state + other)} of memory{agents}, but {gigabytes(free)} is "
            f"free; ask for {remedy}"
        )
    return free - other


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"
