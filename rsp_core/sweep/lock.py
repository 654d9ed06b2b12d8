"""One workflow at a time in a results folder."""

import shlex

from filelock import BaseFileLock, FileLock, Timeout

from rsp_core.sweep.store import Layout


def lock(layout: Layout) -> BaseFileLock:
    """The system releases it when the process ends, however that happens."""
    path = layout.stored("lock")
    held = FileLock(path, blocking=False, thread_local=False)
    try:
        held.acquire()
    except Timeout:
        raise ValueError(
            f"another workflow is using {layout.folder}. Wait for it, and meanwhile see what is "
            f"stored with `rsp plan`. If none is running on any machine, type: "
            f"rm -- {shlex.quote(str(path))}"
        ) from None
    return held
