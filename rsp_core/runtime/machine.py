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
        agents = f", of which {size(state)} holds the agents" if state else ""
        raise ValueError(
            f"this needs {size(state + other)} of memory{agents}, but {size(free)} is "
            f"free; ask for {remedy}"
        )
    return free - other


def size(count: float) -> str:
    """A number of bytes, for people."""
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.3g} MB"
