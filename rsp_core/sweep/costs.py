"""How long work takes. Costs are counted in pairings of a small population, and one is timed."""

import math
import time
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.batch import play
from rsp_core.kernel.builds import Build
from rsp_core.kernel.loader import usable_builds
from rsp_core.kernel.rules import learning_rule, mixed_rules
from rsp_core.model.cohort import Cohort
from rsp_core.model.game import as_game
from rsp_core.model.grid import DEFAULT_START, Run
from rsp_core.simulation.packing import Packer
from rsp_core.sweep import needs
from rsp_core.sweep.sections import Sweep

# Setting up a batch; naming and measuring a run; taking and measuring a sample; writing a byte.
_BATCH, _RUN, _SAMPLE, _BYTE = 2000, 2000, 3.5, 0.15
# Starting Python; merging a run and a byte; a point of the theory; solving a delay equation.
_START, _MERGED_RUN, _MERGED_BYTE, _POINT, _SOLUTION = 6e7, 600, 2.2, 1e7, 1e7


@cache
def pairing_seconds() -> float:
    """On this machine, now. Timing it takes a few hundredths of a second."""
    build = [build for build in usable_builds() if (build.lanes, build.wide) == (4, False)][-1]
    cohort = Cohort(20, 100, 0, DEFAULT_START, 1000.0, 21)
    rules = [learning_rule(cohort.memory, 0.02, as_game("payoffs", (2, 1, 1)))]
    times = []
    for _ in range(3):
        begin = time.thread_time()
        list(play(build, cohort, rules, [np.empty((cohort.samples, 3))]))
        times.append(time.thread_time() - begin)
    return float(np.median(times)) / cohort.work


def start_seconds() -> float:
    return _START * pairing_seconds()


def vector_seconds(
    sweep: Sweep, firsts: NDArray[np.int64], runs: NDArray[np.int64]
) -> NDArray[np.float64]:
    """For stretches of runs of one cohort each, given by their first rows and their lengths."""
    grid = sweep.grid
    packer, seeds = Packer(grid, needs.BATCH_BYTES), grid.shape[-1]
    # The seed makes no difference, so most stretches repeat another.
    codes, repeats = np.unique(firsts // seeds * (runs.max() + 1) + runs, return_inverse=True)
    points, lengths = np.divmod(codes, runs.max() + 1)
    rows = points * seeds
    found = {
        run.row: (cohort, run)
        for cohort, members in grid.cohorts(np.unique(rows))
        for run in members
    }
    costs = [
        _stretch(sweep, packer, *found[row], length)
        for row, length in zip(rows.tolist(), lengths.tolist(), strict=True)
    ]
    return np.array(costs)[repeats] * pairing_seconds()


def _stretch(sweep: Sweep, packer: Packer, cohort: Cohort, first: Run, runs: int) -> float:
    wide = mixed_rules(list(cohort.present), first.epsilon, first.game)[0].wide
    builds = packer.builds(cohort, wide, runs)
    playing = sum(_BATCH + cohort.work * _slowness(build, cohort, first) for build in builds)
    written = sweep.grid.sample_bytes * _BYTE * sweep.trajectories
    return playing + runs * (_RUN + cohort.samples * (_SAMPLE + written))


def _slowness(build: Build, cohort: Cohort, run: Run) -> float:
    """A pairing takes longer as the agents outgrow each cache, and with selection or following."""
    slowness = 1 + 0.35 * math.log2(1 + build.state_bytes(cohort.memory, cohort.agents) / 2**20)
    if cohort.counts:
        return slowness + 0.4 + run.selection.kappa * (3 + cohort.memory / 2000)
    return slowness + bool(cohort.followed)


def merge_seconds(sweep: Sweep) -> float:
    grid = sweep.grid
    points = math.prod(grid.shape[:3])
    theory = points * (_POINT * sweep.theory + _SOLUTION * bool(sweep.mean_field))
    writing = grid.size * _MERGED_RUN + needs.result_bytes(sweep) * _MERGED_BYTE
    return (2 * _START + theory + writing) * pairing_seconds()
