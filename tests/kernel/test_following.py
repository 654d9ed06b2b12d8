"""Followed agents against the twin's, in every build."""

import numpy as np
import pytest

from rsp_core import Game
from rsp_core.kernel import batch, loader
from rsp_core.kernel.rules import learning_rule
from rsp_core.model.cohort import Cohort
from tests.kernel import twin

GAME = Game.cyclic(2, 1, 1)


def follow(build, cohort, rules):
    slots = len(cohort.followed) * cohort.memory
    widths = {"weight": 3, "strategy": 3 * len(cohort.followed)}
    widths |= {"remembered_move": slots, "remembered_time": slots}
    outputs = {name: np.empty((len(rules), cohort.samples, n)) for name, n in widths.items()}
    list(batch.play_following(build, cohort, rules, **outputs))
    return outputs


@pytest.mark.parametrize("build", loader.usable_builds(), ids=str)
@pytest.mark.parametrize("memory", [1, 16, 37])
def test_strategies_and_memories_are_the_twins(build, memory):
    cohort = Cohort(memory, 7, 5, (0.4, 0.3, 0.3), 21.0, 9, followed=(6, 2))
    epsilon = 1e-5 if build.wide else 0.1
    strategies, memories = [], []

    def watch(cumulative, seen):
        edges = [[0, *(cumulative[i].astype(float) + 1) / 2, 1] for i in cohort.followed]
        strategies.append(np.diff(edges).ravel())
        memories.append([move for i in cohort.followed for move in reversed(seen[i])])

    weight, _, _ = twin.simulate(cohort, epsilon, GAME, watch=watch)
    rules = [learning_rule(memory, epsilon / 2, Game.cyclic(1, 2, 3))] * (build.lanes - 1)
    outputs = follow(build, cohort, [*rules, learning_rule(memory, epsilon, GAME)])
    np.testing.assert_array_equal(outputs["weight"][-1], weight)
    np.testing.assert_array_equal(outputs["remembered_move"][-1], memories)
    np.testing.assert_allclose(outputs["strategy"][-1], strategies, atol=1e-15)


def test_the_size_of_steps_does_not_change_the_times(monkeypatch):
    cohort = Cohort(10, 30, 1, (0.4, 0.3, 0.3), 50.0, 20, followed=(3,))
    build, rules = loader.usable_builds()[0], [learning_rule(10, 0.05, GAME)]
    whole = follow(build, cohort, rules)
    monkeypatch.setattr(batch, "STEP", 37)
    np.testing.assert_equal(follow(build, cohort, rules), whole)
