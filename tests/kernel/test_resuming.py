"""A state copied out of one build goes on in any other, to the same bits."""

from itertools import islice, product

import numpy as np
import pytest

from rsp_core.kernel import batch
from rsp_core.kernel.loader import usable_builds
from rsp_core.simulation.engine import start
from rsp_core.simulation.packing import pack
from rsp_core.sweep.sections import Sweep

KINDS = {
    "plain": {"memory": 21, "agents": 9},
    "followed": {"memory": 21, "agents": 9, "follow": [7, 2]},
    "evolving": {"population": {3: 5, 8: 0, 21: 5}, "rho": 0.1, "kappa": 0.003},
}


@pytest.mark.parametrize("epsilon", [0.1, 1e-5])
@pytest.mark.parametrize("kind", KINDS)
def test_a_run_resumes_in_another_build_and_lane(monkeypatch, kind, epsilon):
    monkeypatch.setattr(batch, "STEP", 23)  # Steps end within intervals and within random blocks.
    grid = Sweep(**KINDS[kind], epsilon=epsilon, payoffs=[2, 1, 1], duration=300, interval=11).grid
    (alone,) = pack(grid, grid.rows(), 2**30)
    builds = [build for build in usable_builds() if build.wide == alone.build.wide]
    builds = [build for build in builds if not grid.evolving or "selection.pxi" in build.includes]

    def begin(build):
        lanes = 1 if grid.evolving else build.lanes
        copies = alone._replace(build=build, rules=alone.rules * lanes, runs=alone.runs * lanes)
        outputs = grid.empty_trajectories(lanes, alone.cohort.samples)
        return start(copies, outputs, range(lanes)), outputs

    whole, expected = begin(builds[0])
    steps = len(list(whole))
    stops = np.random.default_rng(0).integers(25, steps + 1, len(builds) ** 2)
    for (first, second), stop in zip(product(builds, builds), stops, strict=True):
        (before, early), (after, late) = begin(first), begin(second)
        list(islice(before, stop))
        sampled, _ = before.position
        assert sampled
        for name, saved in before.state(len(early["weight"]) - 1).items():
            after.state(0)[name][:] = saved
        after.resume(before.position)
        del before
        list(after)
        for name in expected:
            joined = np.concatenate([early[name][-1, :sampled], late[name][0, sampled:]])
            np.testing.assert_array_equal(joined, expected[name][0], f"{first}, {second}, {stop}")
