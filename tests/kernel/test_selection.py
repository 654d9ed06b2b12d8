"""Selection's bits: against the twin, in every build, and pinned."""

import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rsp_core import Game
from rsp_core.kernel import batch, loader
from rsp_core.kernel.rules import mixed_rules
from rsp_core.model.cohort import Cohort
from rsp_core.model.population import Selection
from tests.kernel import twin
from tests.model.test_replies import games

BUILDS = [build for build in loader.usable_builds() if "selection.pxi" in build.includes]


def assert_every_build_matches_the_twin(counts, epsilon, game, selection, seed=7, interval=20):
    present = sorted(memory for memory in counts if counts[memory])
    times = (0.4, 0.3, 0.3), interval, 6
    cohort = Cohort(present[-1], sum(counts.values()), seed, *times, tuple(sorted(counts.items())))
    expected = twin.simulate(cohort, epsilon, game, selection)
    rules = mixed_rules(present, epsilon, game)
    for build in BUILDS:
        if build.wide == rules[0].wide:
            weight, (headcount, score) = np.empty((6, 3)), np.empty((2, 6, len(counts)))
            outputs = {"weight": weight, "headcount": headcount, "score": score}
            list(batch.play_selection(build, cohort, rules, game, selection, **outputs))
            np.testing.assert_array_equal(weight, expected[0], str(build))
            np.testing.assert_array_equal(headcount, expected[1], str(build))
            np.testing.assert_array_equal(score, expected[2], str(build))


@settings(max_examples=60)
@given(
    counts=st.dictionaries(st.integers(1, 70), st.integers(0, 5), min_size=1, max_size=5).filter(
        lambda counts: sum(counts.values()) >= 2
    ),
    epsilon=st.floats(0.001, 1) | st.floats(0, 2**-14),
    game=games.filter(
        lambda game: all(1e-9 < abs(x) < 1e9 for row in game.matrix for x in row if x)
    ),
    selection=st.builds(Selection, *[st.sampled_from([0.0, 0.01, 0.1, 0.5, 1.0])] * 2),
    seed=st.integers(0, 2**63 - 1),
)
def test_every_build_matches_the_twin(counts, epsilon, game, selection, seed):
    assert_every_build_matches_the_twin(counts, epsilon, game, selection, seed)


@pytest.mark.parametrize(
    ("counts", "interval", "kappa"),
    [
        ({3: 10, 16: 10, 33: 10}, 40, 0.02),  # Many blocks of random numbers, and turns of rings.
        ({1: 10_000, 2: 10_000}, 0.02, 0.5),  # Large enough to be prefetched.
        ({5: 3, 2**15: 1}, 3, 0.3),  # One memory makes all of them use wide lanes.
    ],
)
def test_the_twin_at_the_kernels_boundaries(monkeypatch, counts, interval, kappa):
    monkeypatch.setattr(batch, "STEP", 777)
    selection = Selection(0.05, kappa)
    game = Game.cyclic(2, 1, "1/3")
    assert_every_build_matches_the_twin(counts, 0.05, game, selection, interval=interval)


def test_golden_values(evolve):
    """If these change, stored runs are out of date: raise RESULTS_VERSION with them."""
    run = evolve(population={10: 60, 40: 40}, kappa=1e-3, duration=2000, seed=2015)
    numbers = np.hstack([run.weight, run.headcount, run.score]).astype("<f8")
    digest = hashlib.sha256(numbers.tobytes()).hexdigest()[:16]
    assert (batch.RESULTS_VERSION, digest) == (1, "8dc48f008882933a")
