"""The smallest ε at which the fixed point gives way to cycles."""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from rsp_core.analysis.noise import Floats
from rsp_core.model.game import Game
from rsp_core.runtime.progress import progress
from rsp_core.theory.equations import Equations
from rsp_core.theory.fixed_point import FixedPoint, find_fixed_point, mixed_equilibrium

# Part of every results file's digest. Raise it whenever the theory stored there changes.
THEORY_VERSION = 1
# Of ε_c, where it places runs. Later digits can differ between machines.
_DIGITS = 10
_SCAN = 512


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


def find_onset(equations: Equations) -> Onset:
    if not (equilibrium := mixed_equilibrium(equations.game)):
        return Onset(Status.NO_EQUILIBRIUM)
    if not (point := find_fixed_point(equations, equilibrium)):
        return Onset(Status.NO_FIXED_POINT)
    # As ε → 0 the delay counts for nothing, and λ → ε (μ − d).
    leading = max(point.gains, key=lambda gain: gain.real)
    if leading.real >= point.damping:
        return Onset(Status.OSCILLATING if leading.imag else Status.UNSTABLE, point)

    crossings = [
        crossing
        for gain in {*point.gains, leading.conjugate()}
        for crossing in _crossings(equations, gain, point.damping)
    ]
    if not crossings:
        return Onset(Status.STABLE, point)
    epsilon, frequency = min(crossings)
    return Onset(Status.ONSET, point, epsilon, 2 * math.pi / frequency)


def critical_epsilons(pairs: list[tuple[int, Game]], form: str = "agents") -> list[float]:
    """The ε that an `epsilon_ratio` of 1 stands for, for each memory and game."""
    epsilons = []
    with progress("Finding onsets", len(pairs)) as report:
        for pair in pairs:
            onset = find_onset(equations := Equations(*pair, form))
            if onset.status is not Status.ONSET:
                raise ValueError(
                    f"epsilon_ratio needs an onset, but {equations} has none ({onset.status}); "
                    "give epsilon or epsilon_m2"
                )
            epsilons.append(float(f"{onset.epsilon:.{_DIGITS}g}"))
            report(1)
    return epsilons


def _crossings(
    equations: Equations, gain: complex, damping: float
) -> Iterator[tuple[float, float]]:
    """Each (ε, ω) with iω/ε + d = μ ĝ(iω), ω > 0 and ε in (0, 1], among the first lobes of ĝ.

    The real part does not involve ε, so it fixes ω. Later lobes repeat these with less gain.
    """

    def excess(frequency: ArrayLike) -> Floats:
        return (gain * equations.transform(1j * np.asarray(frequency))).real - damping

    if abs(gain) <= damping:
        return
    # ĝ turns with the phase m·atan(ω), and |ĝ| ≤ 1 keeps ω under |μ|.
    last = min(6 * math.pi / equations.memory, math.atan(abs(gain)))
    scan = np.tan(np.linspace(last * 1e-20, last, _SCAN))
    height = excess(scan)
    # A hump that only just rises above zero could slip between two points.
    rise = np.diff(height)
    for k in np.flatnonzero((rise[:-1] > 0) & (rise[1:] < 0)) + 1:
        if rise[k] - rise[k - 1] < height[k] <= 0:
            bracket = tuple(scan[k - 1 : k + 2])
            top = scipy.optimize.minimize_scalar(lambda x: -excess(x), bracket)
            scan[k], height[k] = top.x, -top.fun

    for k in np.flatnonzero(np.diff(height > 0)):
        frequency = scipy.optimize.brentq(excess, scan[k], scan[k + 1], xtol=1e-300, rtol=1e-14)
        turning = float((gain * equations.transform(1j * frequency)).imag)
        if turning >= frequency:
            yield frequency / turning, frequency
