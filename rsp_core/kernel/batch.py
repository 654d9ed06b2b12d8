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

# Samples taken, and pairings played since the last of them.
type Position = tuple[int, int]


class Playing:
    """Iterate to play. Each step yields its work, which adds up to about `cohort.work`.

    Between steps, a caller may copy the runs' state out, or stop by not asking for the next.
    """

    def __init__(self, loop: Loop, build: Build, cohort: Cohort, step: int) -> None:
        self._loop, self._build, self._cohort, self._step = loop, build, cohort, step

    @property
    def position(self) -> Position:
        """No sample is taken until the memories are full, and until then there is no state."""
        return self._loop.sampled, self._loop.played

    def state(self, lane: int) -> dict[str, NDArray[np.unsignedinteger]]:
        """Views of all that one run's future depends on, laid out alike in every build."""
        loop, build = self._loop, self._build
        vectors = np.frombuffer(loop.vectors(), "u8" if build.wide else "u4")
        shared = {name: np.frombuffer(data, "u1") for name, data in loop.shared().items()}
        return {"lane": vectors[lane :: build.lanes], **shared}

    def resume(self, position: Position) -> None:
        """Go on from here, once every run's `state` has been overwritten with what it was then."""
        self._loop.sampled, self._loop.played = position
        self._loop.mend()

    def __iter__(self) -> Iterator[float]:
        if not self._loop.sampled:
            yield from self._fill()
            self._loop.seed(streams.generator_state(self._cohort.seed, streams.PAIRINGS))
            self._loop.advance(np.zeros(1, np.int64), self._step)
        yield from self._advance()

    def _fill(self) -> Iterator[float]:
        loop, cohort = self._loop, self._cohort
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

    def _advance(self) -> Iterator[float]:
        loop, cohort = self._loop, self._cohort
        counts = streams.pairing_counts(cohort.seed, cohort.pairings_per_sample, cohort.samples - 1)
        end = 1
        for left in counts:
            begin, end = end, end + len(left)
            left = left[loop.sampled - begin :]  # All of it, unless the runs have resumed.
            left[:1] -= loop.played
            while len(left):
                before = int(left.sum())
                taken = loop.advance(left, self._step)
                left = left[taken:]
                yield before - int(left.sum()) + taken * cohort.sample_work


def play(
    build: Build, cohort: Cohort, rules: Sequence[Rule], outputs: Sequence[NDArray[np.float64]]
) -> Playing:
    """Runs that fill each rule's output with weights by (sample, move)."""
    state = _state(build.state_bytes(cohort.memory, cohort.agents))
    loop = loop_class(build)(state, cohort.memory, cohort.agents, rules, outputs, cohort.samples)
    return Playing(loop, build, cohort, STEP)


def play_following(
    build: Build,
    cohort: Cohort,
    rules: Sequence[Rule],
    *,
    weight: Sequence[NDArray[np.float64]],
    strategy: Sequence[NDArray[np.float64]],
    remembered_move: Sequence[NDArray[np.float64]],
    remembered_time: Sequence[NDArray[np.float64]],
) -> Playing:
    """The same, with further outputs for the agents that the cohort follows."""
    memory, agents = cohort.memory, cohort.agents
    state = _state(build.state_bytes(memory, agents))
    loop = following_loop_class(build)(state, memory, agents, rules, weight, cohort.samples)
    words = streams.generator_state(cohort.seed, streams.TIMES)
    loop.follow(cohort.followed, cohort.interval, words, strategy, remembered_move, remembered_time)
    return Playing(loop, build, cohort, STEP)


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
) -> Playing:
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
    # Copying a few hundred remembered moves takes as long as a pairing.
    return Playing(loop, build, cohort, math.ceil(STEP / (1 + selection.kappa * memory / 200)))


def _state(size: int) -> NDArray[np.uint8]:
    return np.zeros(_HEADER_BYTES + size, np.uint8)
