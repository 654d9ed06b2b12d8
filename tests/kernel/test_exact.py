"""The kernel's bits: against the twin, in every build, and pinned."""

import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rsp_core import Game
from rsp_core.kernel import batch, loader
from rsp_core.kernel.rules import learning_rule
from rsp_core.model.cohort import Cohort
from tests.kernel import twin
from tests.model.test_replies import games

BUILDS = loader.usable_builds()


def play(build, cohort, lanes):
    outputs = np.empty((len(lanes), cohort.samples, 3))
    rules = [learning_rule(cohort.memory, epsilon, game) for epsilon, game in lanes]
    assert {rule.wide for rule in rules} == {build.wide}
    list(batch.play(build, cohort, rules, list(outputs)))
    return outputs


def assert_every_build_matches_the_twin(cohort, epsilon, game):
    expected, _, _ = twin.simulate(cohort, epsilon, game)
    wide = learning_rule(cohort.memory, epsilon, game).wide
    neighbour = 1e-6 if wide else 0.3, Game.cyclic(1, 2, 3)
    for build in BUILDS:
        if build.wide == wide:
            lane = cohort.seed % build.lanes
            lanes = [(epsilon, game) if k == lane else neighbour for k in range(build.lanes)]
            np.testing.assert_array_equal(play(build, cohort, lanes)[lane], expected, str(build))


@settings(max_examples=60)
@given(
    cohort=st.builds(
        Cohort,
        memory=st.integers(1, 70),
        agents=st.integers(2, 12),
        seed=st.integers(0, 2**63 - 1),
        start=st.sampled_from([(0.4, 0.3, 0.3), (1.0, 0.0, 0.0), (0.0, 0.25, 0.75)]),
        interval=st.floats(0.1, 30),
        samples=st.integers(2, 10),
        counts=st.just(()),
        followed=st.just(()),
    ),
    epsilon=st.floats(0.001, 1) | st.floats(0, 2**-14),
    game=games,
)
def test_every_build_matches_the_twin(cohort, epsilon, game):
    assert_every_build_matches_the_twin(cohort, epsilon, game)


@pytest.mark.parametrize(
    ("memory", "agents", "interval", "epsilon"),
    [
        (20, 5, 150, 0.05),  # Many blocks of random numbers, and many turns of the ring.
        (33, 5, 150, 1e-5),
        (1, 20_000, 0.02, 0.5),  # Large enough to be prefetched.
        (2**15 - 1, 2, 5, 0.5),  # The most that narrow lanes count, and one more.
        (2**15, 2, 5, 0.5),
    ],
)
def test_the_twin_at_the_kernels_boundaries(memory, agents, interval, epsilon):
    cohort = Cohort(memory, agents, 7, (0.4, 0.3, 0.3), interval, 6)
    assert_every_build_matches_the_twin(cohort, epsilon, Game.cyclic(2, 1, 1))


def test_the_size_of_steps_does_not_matter(monkeypatch):
    cohort, lanes = Cohort(10, 30, 1, (0.4, 0.3, 0.3), 50.0, 20), [(0.05, Game.cyclic(2, 1, 1))]
    whole = play(BUILDS[0], cohort, lanes)
    monkeypatch.setattr(batch, "STEP", 37)
    np.testing.assert_array_equal(play(BUILDS[0], cohort, lanes), whole)


@pytest.mark.parametrize(
    ("epsilon", "golden"), [(0.02, "7e75d88e1c61a4c2"), (1e-5, "8f9412736e87d04c")]
)
def test_golden_values(simulate, epsilon, golden):
    """If these change, stored runs are out of date: raise RESULTS_VERSION with them."""
    weight = simulate(memory=20, epsilon=epsilon, agents=100, duration=5000, seed=2015).weight
    digest = hashlib.sha256(weight.values.astype("<f8").tobytes()).hexdigest()[:16]
    assert (batch.RESULTS_VERSION, digest) == (1, golden)
