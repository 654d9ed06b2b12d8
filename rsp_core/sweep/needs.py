"""What a sweep asks of memory and disk, checked before any work starts."""

import math
import shutil

from rsp_core.kernel.rules import mixed_rules
from rsp_core.model.grid import WEIGHT_BYTES
from rsp_core.runtime import machine
from rsp_core.simulation import packing
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.store import Layout
from rsp_core.theory.equations import FORMS

# A job uses fewer lanes if a full vector would take more than this.
BATCH_BYTES = 2**30
# The interpreter, its libraries, and the runs that are waiting to be measured.
BASE_BYTES = 200 * 10**6
_MEASURING_COPIES = 3
_STORED_BYTES_PER_RUN, _STORED_BYTES_PER_MEMORY = 56, 25
_MERGING_BYTES_PER_RUN = 150
_FILE_BYTES = 70_000


def working_bytes(sweep: Sweep) -> int:
    """The most that simulating takes on this processor, beyond `BASE_BYTES`."""
    grid = sweep.grid
    packer, batch = packing.Packer(grid, BATCH_BYTES), 0
    runs = 1 if grid.evolving else len(grid.rate.values) * len(grid.game.values)
    most_agents = 0 if grid.evolving else grid.agents.values.index(grid.most_agents)
    for place, memory in enumerate(grid.memory.values):
        cohort, game = grid.cohort(place, most_agents, 0), grid.game.values[0]
        epsilon = grid.epsilon(memory, min(grid.rate.values), game)
        wide = mixed_rules(list(cohort.present), epsilon, game)[0].wide
        build = packer.builds(cohort, wide, runs)[0]
        outputs = min(runs, build.lanes) * cohort.samples * grid.sample_bytes
        batch = max(batch, build.state_bytes(cohort.memory, cohort.agents) + outputs)
    measuring = _MEASURING_COPIES * grid.sample_bytes * max(grid.samples)
    return batch + packing.further_bytes(grid) + measuring


def merge_bytes(sweep: Sweep) -> int:
    """It holds all measures and estimates, a run or two, and solutions of the delay equations."""
    grid = sweep.grid
    solutions = 2 * len(FORMS) * math.prod(grid.shape[:3]) if sweep.mean_field else 0
    estimates = len(grid.followed) * grid.size
    passing = _MEASURING_COPIES * grid.sample_bytes * sweep.trajectories
    per_run = _MERGING_BYTES_PER_RUN + _STORED_BYTES_PER_MEMORY * grid.columns.get("score", 0)
    per_sample = (solutions + estimates) * WEIGHT_BYTES + passing
    return BASE_BYTES + grid.size * per_run + max(grid.samples) * per_sample


def require_memory(sweep: Sweep) -> None:
    state = packing.state_bytes(sweep.grid)
    most = max(BASE_BYTES + working_bytes(sweep), merge_bytes(sweep))
    state = min(state, most)
    machine.require_memory(state, most - state, "a longer interval or a shorter duration")


def require_room(size: int, ranks: int) -> None:
    """For the ranks of a job that share this machine."""
    if ranks > 1:
        machine.require_memory(0, size, f"fewer than {ranks} ranks on one machine")


def result_bytes(sweep: Sweep) -> int:
    """In a results file, shorter runs are padded to the longest."""
    return _FILE_BYTES + sweep.grid.size * _run_bytes(sweep, max(sweep.grid.samples))


def stored_bytes(sweep: Sweep, runs: int) -> int:
    samples = sweep.grid.samples
    return _FILE_BYTES * bool(runs) + runs * _run_bytes(sweep, sum(samples) // len(samples))


def _run_bytes(sweep: Sweep, samples: int) -> int:
    grid = sweep.grid
    measures = _STORED_BYTES_PER_RUN + _STORED_BYTES_PER_MEMORY * grid.columns.get("score", 0)
    return measures + grid.sample_bytes * samples * sweep.trajectories


def peak_disk(sweep: Sweep, new_runs: int) -> int:
    """While trajectories are merged, they also exist in a reordered copy."""
    return stored_bytes(sweep, new_runs) + (1 + sweep.trajectories) * result_bytes(sweep)


def require_disk(sweep: Sweep, layout: Layout, new_runs: int) -> None:
    folders = layout.folder, *layout.folder.parents
    free = shutil.disk_usage(next(folder for folder in folders if folder.exists())).free
    if (needed := peak_disk(sweep, new_runs)) > free:
        raise ValueError(
            f"this needs {machine.size(needed)} of disk, but {machine.size(free)} is "
            "free; set `trajectories: false`, a longer interval, or another `results` folder"
        )
