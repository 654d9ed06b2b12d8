"""Playing one vector of runs from start to finish, in short steps."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel import poisson
from rsp_core.kernel.builds import Build, contest_bytes
from rsp_core.kernel.loader import EvolvingLoop, FollowingLoop, Loop, compiled
from rsp_core.kernel.rules import Kind, Rule, stakes
from rsp_core.model.cohort import Cohort
from rsp_core.model.game import Game
from rsp_core.model.population import Selection

# Part of every stored run's name. Raise it whenever the same parameters give different bits.
RESULTS_VERSION = 1
# Pairings in a step: 15 ms of work for a population in cache, and some tenths of a second at worst.
STEP = 2**21
# Room for the lanes' rules, and for alignment.
_HEADER_BYTES = 1088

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
        loop, cohort = self._loop, self._cohort
        if not loop.sampled:
            yield from self._fill()
        while (before := max(1, loop.sampled)) < cohort.samples:
            yield loop.advance(self._step) + (loop.sampled - before) * cohort.sample_work

    def _fill(self) -> Iterator[float]:
        loop, cohort = self._loop, self._cohort
        rock, _, paper = cohort.start
        begin = 0
        for memory, count in cohort.present.items():
            last = begin + count
            while begin < last:
                end = min(last, begin + max(1, STEP // memory))
                loop.fill(begin, end, memory, rock, max(rock, 1 - paper))
                yield cohort.setup_work * (end - begin) / cohort.agents
                begin = end


def play(
    build: Build, cohort: Cohort, rules: Sequence[Rule], outputs: Sequence[NDArray[np.float64]]
) -> Playing:
    """Runs that fill each rule's output with weights by (sample, move)."""
    return Playing(_loop("Loop", build, cohort, rules, outputs), build, cohort, STEP)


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
    loop: FollowingLoop = _loop("FollowingLoop", build, cohort, rules, weight)
    loop.follow(cohort.followed, cohort.interval, strategy, remembered_move, remembered_time)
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
    loop: EvolvingLoop = _loop("EvolvingLoop", build, cohort, rules[:1], [weight])
    present = [(column, *entry) for column, entry in enumerate(cohort.counts) if entry[1]]
    loop.compete(
        _state(contest_bytes(len(rules), agents)),
        [Kind(*entry, rule) for entry, rule in zip(present, rules, strict=True)],
        stakes(game, selection),
        headcount,
        score,
    )
    # Copying a few hundred remembered moves takes as long as a pairing.
    return Playing(loop, build, cohort, math.ceil(STEP / (1 + selection.kappa * memory / 200)))


def _loop(
    kind: str,
    build: Build,
    cohort: Cohort,
    rules: Sequence[Rule],
    outputs: Sequence[NDArray[np.float64]],
) -> Any:
    state = _state(build.state_bytes(cohort.memory, cohort.agents))
    pairings = poisson.table(cohort.pairings_per_sample)
    return getattr(compiled(build.module), kind)(state, cohort, rules, outputs, pairings)


def _state(size: int) -> NDArray[np.uint8]:
    return np.zeros(_HEADER_BYTES + size, np.uint8)
