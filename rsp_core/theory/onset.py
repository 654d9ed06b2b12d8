"""The smallest ε at which the fixed point gives way to cycles."""

import math
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy import scipy

from rsp_core.model.arrays import Floats
from rsp_core.model.population import Memory, describe, most_lengths
from rsp_core.model.space import Pair
from rsp_core.runtime.progress import progress
from rsp_core.theory.equations import Complexes, System
from rsp_core.theory.fixed_point import FixedPoint, find_fixed_point, mixed_equilibrium
from rsp_core.theory.linear import Linear

# Part of every results file's digest. Raise it whenever the theory stored there changes.
THEORY_VERSION = 1
# Of ε_c, where it places runs. Later digits can differ between machines.
_DIGITS = 10
_SCAN = 512
# Finding an onset takes a time that grows as the cube of this.
MAX_MEMORIES = 32


class Status(StrEnum):
    ONSET = "onset"
    STABLE = "stable for every epsilon"
    UNSTABLE = "unstable without oscillation"
    OSCILLATING = "oscillating for every epsilon"
    NO_EQUILIBRIUM = "no fully mixed equilibrium"
    NO_FIXED_POINT = "no fixed point found"


class Onset(NamedTuple):
    status: Status
    point: FixedPoint | None = None
    epsilon: float = math.nan
    period: float = math.nan

    def is_at(self, epsilon: float) -> bool:
        return math.isclose(epsilon, self.epsilon, rel_tol=10 ** (1 - _DIGITS))

    def is_below(self, epsilon: float) -> bool:
        """Whether the fixed point is stable up to this ε."""
        return self.status is Status.STABLE or (epsilon < self.epsilon and not self.is_at(epsilon))


def check_size(memories: Iterable[Memory]) -> None:
    if (most := most_lengths(memories)) > MAX_MEMORIES:
        raise ValueError(
            f"population has {most:,} memory lengths; the limit for finding an onset is "
            f"{MAX_MEMORIES}"
        )


def find_onset(system: System) -> Onset:
    if not (equilibrium := mixed_equilibrium(system.game)):
        return Onset(Status.NO_EQUILIBRIUM)
    if not (point := find_fixed_point(system, equilibrium)):
        return Onset(Status.NO_FIXED_POINT)
    leading = np.sort(point.linear.prompt_modes)[-1]
    if leading.real >= 0:
        return Onset(Status.OSCILLATING if leading.imag else Status.UNSTABLE, point)
    if not (crossings := list(_crossings(point.linear))):
        return Onset(Status.STABLE, point)
    epsilon, frequency = min(crossings)
    return Onset(Status.ONSET, point, epsilon, 2 * math.pi / frequency)


def critical_epsilons(pairs: list[Pair], form: str = "agents") -> list[float]:
    """The ε that an `epsilon_ratio` of 1 stands for, for each memory and game."""
    check_size(memory for memory, _ in pairs)
    epsilons = []
    with progress("Finding onsets", len(pairs)) as report:
        for memory, game in pairs:
            onset = find_onset(System.of(memory, game, form))
            if onset.status is not Status.ONSET:
                raise ValueError(
                    f"epsilon_ratio needs an onset, but {describe(memory)} in game {game} has "
                    f"none ({onset.status}); give epsilon or epsilon_m2"
                )
            epsilons.append(float(f"{onset.epsilon:.{_DIGITS}g}"))
            report(1)
    return epsilons


def _crossings(linear: Linear) -> Iterator[tuple[float, float]]:
    """Each (ε, ω) with a mode equal to iω/ε, ω > 0 and ε in (0, 1], among the first lobes of ĝ.

    The real part does not involve ε, so it fixes ω. Later lobes repeat these with less gain.
    """

    def modes(frequency: ArrayLike) -> Complexes:
        """In order of their real parts, each of which is then continuous."""
        return np.sort(linear.modes(1j * np.asarray(frequency)))

    def excess(frequency: float, rank: int, sign: int = 1) -> float:
        return sign * float(modes(frequency)[rank].real)

    frequencies = _frequencies(linear)
    for rank, height in enumerate(modes(frequencies).real.T):
        # A hump that only just rises above zero could slip between two points.
        scan, rise = frequencies.copy(), np.diff(height)
        for k in np.flatnonzero((rise[:-1] > 0) & (rise[1:] < 0)) + 1:
            if rise[k] - rise[k - 1] < height[k] <= 0:
                top = scipy.optimize.minimize_scalar(excess, scan[k - 1 : k + 2], args=(rank, -1))
                scan[k], height[k] = top.x, -top.fun

        for k in np.flatnonzero(np.diff(height > 0)):
            ends = scan[k], scan[k + 1]
            frequency = scipy.optimize.brentq(excess, *ends, (rank,), xtol=1e-300, rtol=1e-14)
            turning = float(modes(frequency)[rank].imag)
            if turning >= frequency:
                yield frequency / turning, frequency


def _frequencies(linear: Linear) -> Floats:
    """Evenly over three lobes of the longest memory, and then in ratios up to the shortest's."""
    if not linear.strength:
        return np.ones(1)
    # ĝ turns with the phase m·atan(ω).
    middle, last = (
        min(6 * math.pi / memory, math.atan(linear.strength))
        for memory in (linear.memories[-1], linear.memories[0])
    )
    further = np.geomspace(middle, last, 1 + math.ceil(_SCAN / 2 * math.log(last / middle)))
    return np.tan(np.append(np.linspace(middle * 1e-20, middle, _SCAN), further[1:]))
