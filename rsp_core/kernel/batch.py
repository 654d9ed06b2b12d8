"""Playing one vector of runs from start to finish, in short steps."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel import streams
from rsp_core.kernel.builds import Build
from rsp_core.kernel.loader import loop_class
from rsp_core.kernel.rules import Rule
from rsp_core.model.cohort import Cohort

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
    memory, agents = cohort.memory, cohort.agents
    state = np.zeros(_HEADER_BYTES + build.state_bytes(memory, agents), np.uint8)
    loop = loop_class(build)(state, memory, agents, rules, outputs, cohort.samples)

    loop.seed(streams.generator_state(cohort.seed, streams.MEMORIES))
    rock, _, paper = cohort.start
    stride = max(1, STEP // memory)
    for begin in range(0, agents, stride):
        loop.fill(begin, begin + stride, rock, max(rock, 1 - paper))
        yield cohort.setup_work * min(stride, agents - begin) / agents

    loop.seed(streams.generator_state(cohort.seed, streams.PAIRINGS))
    loop.advance(np.zeros(1, np.int64), STEP)
    for left in streams.pairing_counts(cohort.seed, cohort.pairings_per_sample, cohort.samples - 1):
        while len(left):
            before = int(left.sum())
            taken = loop.advance(left, STEP)
            left = left[taken:]
            yield before - int(left.sum()) + taken * cohort.sample_work
