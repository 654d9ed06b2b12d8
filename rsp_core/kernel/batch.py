"""Playing one vector of runs from start to finish, in short steps."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel import streams
from rsp_core.kernel.builds import Build, contest_bytes
from rsp_core.kernel.loader import Loop, evolving_loop_class, following_loop_class, loop_class
from rsp_core.kernel.rules import Kind, Rule, stakes
from rsp_core.model.cohort import Cohort
from rsp_core.model.game import Game
from rsp_core.model.population import Selection

# Part of every stored run's name. Raise it whenever the same parameters give different bits.
RESULTS_VERSION = 1
# Pairings in a step: 15 ms of work for a population in cache, and some tenths of a second at worst.
STEP = 2**21
# Room for the lanes' rules, and for alignment.
_HEADER_BYTES = 1024


def play(
    build: Build, cohort: Cohort, rules: Sequence[Rule], outputs: Sequence[NDArray[np.float64]]
) -> Iterator[float]:
    """Fill each rule's output with weights by (sample, move), yielding the work of each step.

    That adds up to about `cohort.work`. A caller stops the runs by not asking for the next step.
    """
    state = _state(build.state_bytes(cohort.memory, cohort.agents))
    loop = loop_class(build)(state, cohort.memory, cohort.agents, rules, outputs, cohort.samples)
    yield from _fill(loop, cohort)
    yield from _advance(loop, cohort, STEP)


def play_following(
    build: Build,
    cohort: Cohort,
    rules: Sequence[Rule],
    *,
    weight: Sequence[NDArray[np.float64]],
    strategy: Sequence[NDArray[np.float64]],
    remembered_move: Sequence[NDArray[np.float64]],
    remembered_time: Sequence[NDArray[np.float64]],
) -> Iterator[float]:
    """The same, with further outputs for the agents that the cohort follows."""
    memory, agents = cohort.memory, cohort.agents
    state = _state(build.state_bytes(memory, agents))
    loop = following_loop_class(build)(state, memory, agents, rules, weight, cohort.samples)
    words = streams.generator_state(cohort.seed, streams.TIMES)
    loop.follow(cohort.followed, cohort.interval, words, strategy, remembered_move, remembered_time)
    yield from _fill(loop, cohort)
    yield from _advance(loop, cohort, STEP)


def play_selection(
    build: Build,
    cohort: Cohort,
    rules: Sequence[Rule],
    game: Game,
    selection: Selection,
    *,
    weight: NDArray[np.float64],
    headcount: NDArray[np.float64],
    score: NDArray[np.float64],
) -> Iterator[float]:
    """The same for one run under selection, with a rule for each memory that has agents."""
    memory, agents = cohort.memory, cohort.agents
    state = _state(build.state_bytes(memory, agents))
    loop = evolving_loop_class(build)(state, memory, agents, rules[:1], [weight], cohort.samples)
    present = [(column, *entry) for column, entry in enumerate(cohort.counts) if entry[1]]
    loop.compete(
        _state(contest_bytes(len(rules), agents)),
        [Kind(*entry, rule) for entry, rule in zip(present, rules, strict=True)],
        stakes(game, selection),
        streams.generator_state(cohort.seed, streams.COPIES),
        headcount,
        score,
    )
    yield from _fill(loop, cohort)
    # Copying a few hundred remembered moves takes as long as a pairing.
    yield from _advance(loop, cohort, math.ceil(STEP / (1 + selection.kappa * memory / 200)))


def _state(size: int) -> NDArray[np.uint8]:
    return np.zeros(_HEADER_BYTES + size, np.uint8)


def _fill(loop: Loop, cohort: Cohort) -> Iterator[float]:
    loop.seed(streams.generator_state(cohort.seed, streams.MEMORIES))
    rock, _, paper = cohort.start
    begin = 0
    for memory, count in cohort.present.items():
        last = begin + count
        while begin < last:
            end = min(last, begin + max(1, STEP // memory))
            loop.fill(begin, end, memory, rock, max(rock, 1 - paper))
            yield cohort.setup_work * (end - begin) / cohort.agents
            begin = end


def _advance(loop: Loop, cohort: Cohort, step: int) -> Iterator[float]:
    loop.seed(streams.generator_state(cohort.seed, streams.PAIRINGS))
    loop.advance(np.zeros(1, np.int64), step)
    for left in streams.pairing_counts(cohort.seed, cohort.pairings_per_sample, cohort.samples - 1):
        while len(left):
            before = int(left.sum())
            taken = loop.advance(left, step)
            left = left[taken:]
            yield before - int(left.sum()) + taken * cohort.sample_work
