"""Choosing, at run time, the compiled loops that this processor can run."""

import importlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.builds import BUILDS, INSTRUCTION_SETS, Build, source_digest
from rsp_core.kernel.poisson import Table
from rsp_core.kernel.rules import Kind, Rule, Stakes
from rsp_core.model.cohort import Cohort


class KernelError(ImportError):
    """The compiled kernel is absent, or older than its source."""


class Loop(Protocol):
    """The class in each compiled module. `fill` and `advance` release the GIL."""

    sampled: int  # Samples taken,
    played: int  # and pairings since the last of them.

    def __init__(
        self,
        state: NDArray[np.uint8],
        cohort: Cohort,
        rules: Sequence[Rule],
        outputs: Sequence[NDArray[np.float64]],
        pairings: Table,
    ) -> None:
        """Lay a population out in `state`, which is zeroed. Each rule has a lane and an output."""

    def fill(self, begin: int, end: int, memory: int, rock: float, rock_or_scissors: float) -> None:
        """Give these agents the starting strategy, and this many moves drawn from it."""

    def advance(self, work: int) -> int:
        """Play and take samples for about as long as `work` pairings take. Returns the pairings."""

    def vectors(self) -> memoryview:
        """The state that differs between lanes, as whole vectors. It dies with the loop."""

    def shared(self) -> dict[str, memoryview]:
        """The rest of what playing changes. Its layout is the same in all builds of a precision."""

    def mend(self) -> None:
        """Correct the addresses in a state that was copied from another loop."""


class FollowingLoop(Loop, Protocol):
    """The same loop, which also reports on chosen agents."""

    def follow(
        self,
        followed: Sequence[int],
        interval: float,
        strategies: Sequence[NDArray[np.float64]],
        moves: Sequence[NDArray[np.float64]],
        times: Sequence[NDArray[np.float64]],
    ) -> None:
        """Choose the agents, before any `advance`.

        Each lane has three outputs by (sample, column). Columns go by agent, and then by move or
        from the newest remembered move to the oldest.
        """


class EvolvingLoop(Loop, Protocol):
    """The further class in builds of up to 128 bits. Its `memory` is the longest."""

    def compete(
        self,
        state: NDArray[np.uint8],
        kinds: Sequence[Kind],
        stakes: Stakes,
        headcounts: NDArray[np.float64],
        scores: NDArray[np.float64],
    ) -> None:
        """Deal the agents out to the kinds, in order, before any `advance`.

        `state` is zeroed, and outputs go by (sample, column).
        """


@cache
def compiled(name: str) -> ModuleType:
    folder = Path(__file__).parents[2]
    remedy = f"Build it: run `make install` in {folder}, or install rsp_core again."
    try:
        module = importlib.import_module(f"rsp_core.kernel.{name}")
    except ModuleNotFoundError:
        raise KernelError(f"The kernel is not compiled for this Python. {remedy}") from None
    if module.source_digest != source_digest():
        raise KernelError(f"The kernel is stale: its source has changed. {remedy}")
    return module


def usable_builds() -> list[Build]:
    """The builds that run here, slowest instruction set first. RSP_INSTRUCTIONS sets a ceiling."""
    supported = list(INSTRUCTION_SETS)[: compiled(BUILDS[0].module).instruction_sets]
    ceiling = os.environ.get("RSP_INSTRUCTIONS") or supported[-1]
    if ceiling not in supported:
        raise ValueError(
            f"RSP_INSTRUCTIONS is {ceiling!r}, but this processor runs {', '.join(supported)}"
        )
    allowed = supported[: supported.index(ceiling) + 1]
    return [build for build in BUILDS if build.instructions in allowed]
