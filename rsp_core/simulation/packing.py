"""Packing runs into vector lanes, within the memory that is free."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.builds import Build, contest_bytes, following_bytes
from rsp_core.kernel.loader import usable_builds
from rsp_core.kernel.rules import Rule, learning_rule, mixed_rules
from rsp_core.model.cohort import Cohort
from rsp_core.model.grid import Grid, Run

# A short vector plays one run faster than scalar code does, so small states keep their idle lanes.
_SPARE_BYTES = 32 * 2**20


class Batch(NamedTuple):
    """Runs that advance together, each with a lane and a rule.

    Under selection it is one run, with a rule for each memory that has agents.
    """

    build: Build
    cohort: Cohort
    rules: tuple[Rule, ...]
    runs: tuple[Run, ...]


def batch_bytes(grid: Grid, build: Build, memory: int, agents: int, samples: int) -> int:
    """The agents' state, and the trajectories of every lane that plays a run."""
    runs = 1 if grid.evolving else build.lanes
    return build.state_bytes(memory, agents) + runs * samples * grid.sample_bytes


def state_bytes(grid: Grid) -> int:
    """What the agents of the grid's largest run need, alone in one lane."""
    alone = Build("portable", 1, wide=True)
    return alone.state_bytes(grid.memories[-1], grid.most_agents) + further_bytes(grid)


def further_bytes(grid: Grid) -> int:
    """What selection or following adds to a batch."""
    if grid.evolving:
        return contest_bytes(len(grid.memories), grid.most_agents)
    return following_bytes(len(grid.followed), grid.memories[-1], grid.most_agents)


class Packer:
    """Chooses builds as wide as the processor allows, or narrower if they exceed `budget` bytes."""

    def __init__(self, grid: Grid, budget: int) -> None:
        self._grid, self._budget = grid, budget
        # A later instruction set is faster, and replaces an earlier build of the same shape.
        shapes = {(build.lanes, build.wide): build for build in usable_builds()}
        self._builds = [shapes[shape] for shape in sorted(shapes)]

    def builds(self, cohort: Cohort, wide: bool, runs: int) -> list[Build]:
        """The builds that play so many runs between them. Only the last has idle lanes."""
        scalar, *vectors = (build for build in self._builds if build.wide == wide)
        sizes = cohort.memory, cohort.agents, cohort.samples
        fitting = [b for b in vectors if batch_bytes(self._grid, b, *sizes) <= self._budget]
        small = vectors[0].state_bytes(cohort.memory, cohort.agents) <= _SPARE_BYTES
        choices = fitting if fitting and small else [scalar, *fitting]
        if cohort.counts:
            return [choices[0]] * runs
        full, rest = divmod(runs, choices[-1].lanes)
        last = [next(build for build in choices if build.lanes >= rest)] if rest else []
        return [choices[-1]] * full + last


def pack(grid: Grid, rows: NDArray[np.int64], budget: int) -> Iterator[Batch]:
    packer, last, vectors = Packer(grid, budget), None, []
    for cohort, runs in grid.cohorts(rows):
        # Seeds follow each other, and are all packed alike.
        rules = [(run.epsilon, run.game) for run in runs]
        likeness = cohort.memory, cohort.agents, cohort.samples, cohort.counts, rules
        if likeness != last:
            last, vectors = likeness, list(_vectors(packer, cohort, runs))
        for build, own, places in vectors:
            yield Batch(build, cohort, own, tuple(map(runs.__getitem__, places)))


def _vectors(
    packer: Packer, cohort: Cohort, runs: list[Run]
) -> Iterator[tuple[Build, tuple[Rule, ...], tuple[int, ...]]]:
    """Each batch's build and rules, and the places of its runs."""
    if cohort.counts:
        for place, run in enumerate(runs):
            rules = mixed_rules(list(cohort.present), run.epsilon, run.game)
            (build,) = packer.builds(cohort, rules[0].wide, 1)
            yield build, rules, (place,)
        return
    lanes = [(learning_rule(cohort.memory, r.epsilon, r.game), k) for k, r in enumerate(runs)]
    for wide in {rule.wide for rule, _ in lanes}:
        alike = [lane for lane in lanes if lane[0].wide == wide]
        waiting = iter(alike)
        for build in packer.builds(cohort, wide, len(alike)):
            rules, places = zip(*islice(waiting, build.lanes), strict=True)
            yield build, rules, places
