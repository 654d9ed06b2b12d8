"""What a sweep asks of the machine, checked before any work starts."""

import math
import shutil

from rsp_core.kernel.builds import BUILDS
from rsp_core.model.grid import WEIGHT_BYTES
from rsp_core.runtime import machine
from rsp_core.simulation import packing
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.store import Layout
from rsp_core.theory.equations import FORMS

# A job uses fewer lanes if a full vector would take more than this.
BATCH_BYTES = 2**30
# The interpreter, its libraries, and the runs that are waiting to be measured.
_BASE_BYTES = 250 * 10**6
_MEASURING_COPIES = 3
_STORED_BYTES_PER_RUN, _STORED_BYTES_PER_MEMORY = 64, 25


def job_bytes(sweep: Sweep) -> int:
    """The most memory that one of the sweep's shards takes."""
    grid = sweep.grid
    largest = grid.memories[-1], grid.most_agents, max(grid.samples)
    sizes = sorted(packing.batch_bytes(grid, build, *largest) for build in BUILDS if build.wide)
    batch = max(sizes[0], min(2 * sizes[-1], BATCH_BYTES))  # Narrow builds have twice the lanes.
    measuring = _MEASURING_COPIES * grid.sample_bytes * max(grid.samples)
    return _BASE_BYTES + batch + packing.further_bytes(grid) + measuring


def require_memory(sweep: Sweep) -> None:
    state = packing.state_bytes(sweep.grid)
    most = max(job_bytes(sweep), _merge_bytes(sweep))
    machine.require_memory(state, most - state, "a longer interval or a shorter duration")


def _merge_bytes(sweep: Sweep) -> int:
    """The merge holds all solutions of the delay equations twice, and all estimates."""
    grid = sweep.grid
    solutions = 2 * len(FORMS) * math.prod(grid.shape[:3]) if sweep.mean_field else 0
    estimates = len(grid.followed) * grid.size
    return _BASE_BYTES + (solutions + estimates) * WEIGHT_BYTES * max(grid.samples)


def require_disk(sweep: Sweep, layout: Layout) -> None:
    """Trajectories exist three times while they are merged: in shards, reordered, and merged."""
    grid = sweep.grid
    trajectory = grid.sample_bytes * max(grid.samples) if sweep.trajectories else 0
    measures = _STORED_BYTES_PER_RUN + _STORED_BYTES_PER_MEMORY * grid.columns.get("score", 0)
    one_copy = grid.size * (measures + trajectory)
    # Stored shards may be this sweep's own, from a run that is being resumed.
    stored = sum(path.stat().st_size for path in layout.stored("shards", "").glob("*.nc"))
    needed = 3 * one_copy - min(stored, one_copy)
    folders = layout.folder, *layout.folder.parents
    free = shutil.disk_usage(next(folder for folder in folders if folder.exists())).free
    if needed > free:
        raise ValueError(
            f"this needs {machine.gigabytes(needed)} of disk, but {machine.gigabytes(free)} is "
            "free; set `trajectories: false`, a longer interval, or another `results` folder"
        )
