"""Noise-driven cycles in a finite population, from the equations linearised below onset."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import xarray as xr
lazy import scipy

from rsp_core.analysis import series
from rsp_core.model import labels
from rsp_core.model.arrays import Floats
from rsp_core.model.game import Game
from rsp_core.model.space import Space, agents_axis, make_space, memory_axis, placed, rate_axis
from rsp_core.runtime.progress import Report, progress
from rsp_core.theory import step_noise
from rsp_core.theory.equations import ConvergenceError, System
from rsp_core.theory.linear import Linear
from rsp_core.theory.onset import critical_epsilons, find_onset
from rsp_core.theory.roots import growth

_ACCURACY = 1e-4
# Of any weight that stays in [0, 1]. The linear theory passes it just below onset.
_LARGEST_AMPLITUDE = math.sqrt(0.5)
# Each move's weight, in terms of those on rock and scissors.
_PROJECTIONS = np.array([[1, 0], [0, 1], [-1, -1]], float)

type Spectrum = Callable[[Floats], Floats]


def fluctuations(
    *,
    memory: int | Iterable[int],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    epsilon_ratio: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    agents: int | Iterable[int],
    move: str = "rock",
) -> xr.Dataset:
    """Predict what `measure` finds in a finite population while the fixed point is stable.

    The parameters are as for `simulate`, and `move` as for `measure`. The theory is linear, so it
    overstates the amplitude close to onset.

    Returns
    -------
    `amplitude`, which falls as 1/√agents, and `period`, at the peak of the spectrum. Both are NaN
    from onset up, wherever `hopf` finds no stable fixed point, and where the amplitude would be
    more than a weight can have. The period is also NaN if the spectrum has no peak.
    """
    series.move_index(move)
    rate = rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2, epsilon_ratio=epsilon_ratio)
    space = make_space(memory_axis(memory), payoffs, rate, agents_axis(agents))
    step_noise.check_memory(max(space.memory.values))
    space = placed(space, critical_epsilons)
    with progress("Integrating", math.prod(space.shape[:3])) as report:
        return noise_cycles(space, move, report)


def noise_cycles(space: Space, move: str, report: Report) -> xr.Dataset:
    table = np.full((len(space.pairs), len(space.rate.values), 2), np.nan)
    projection = _PROJECTIONS[series.move_index(move)]
    for (memory, game), rows in zip(space.pairs, table, strict=True):
        onset = find_onset(system := System.of(memory, game, "agents"))
        covariances = None
        for epsilon, row in zip(space.epsilons(memory, game), rows, strict=True):
            if not epsilon:
                row[0] = 0
            elif onset.point and onset.is_below(epsilon):
                if covariances is None:
                    weights = onset.point.weights
                    covariances = step_noise.step_covariances(game, system.longest, weights)
                power = _spectrum(onset.point.linear, covariances, epsilon, projection)
                (root,) = growth(onset.point.linear, [epsilon])
                row[:] = _variance(power, root, system), _period(power, root)
            report(1)

    variance, period = table[..., :1], table[..., 1:]
    amplitude = np.sqrt(2 * variance / space.agents.values)
    amplitude[amplitude > _LARGEST_AMPLITUDE] = np.nan
    period = np.where(np.isnan(amplitude), np.nan, period)
    return labels.dataset(
        space,
        series.long_names(move),
        amplitude=labels.by_pair(space, amplitude, space.rate.name, "agents"),
        period=labels.by_pair(space, period, space.rate.name, "agents"),
    )


def _spectrum(linear: Linear, covariances: Floats, epsilon: float, projection: Floats) -> Spectrum:
    """L times the power of one weight: H S H*, with H⁻¹ = (iω/ε + d) I − J ĝ(iω)."""
    (transform,), (jacobian,), (damping,) = linear.transforms, linear.jacobians, linear.dampings

    def power(frequency: Floats) -> Floats:
        # ĝ has no value at exactly 0, and beyond the upper end the power underflows.
        frequency = np.clip(frequency, 1e-100, 1e100)
        rate = 1j * frequency[..., None, None]
        prompt = (rate / epsilon + damping) * np.eye(2)
        row = projection @ np.linalg.inv(prompt - jacobian * transform(rate))
        noise = step_noise.spectrum(covariances, frequency)
        return np.asarray(np.einsum("...i,...ij,...j", row, noise, row.conj()).real)

    return power


def _variance(power: Spectrum, root: complex, system: System) -> float:
    """Tanh-sinh quadrature crowds its points at the ends, so a range ends at the resonance."""
    scale = abs(root)
    parts = scipy.integrate.tanhsinh(
        lambda x: power(scale * x), [0, 1, 2], [1, 2, np.inf], rtol=_ACCURACY / 100, minlevel=5
    )
    total = float(parts.integral.sum())
    if not parts.error.sum() <= _ACCURACY * total:
        raise ConvergenceError(f"the integral of the spectrum did not converge for {system}")
    return total * scale / math.pi


def _period(power: Spectrum, root: complex) -> float:
    scan = abs(root) * np.geomspace(1e-2, 1e2, 161)
    top = int(np.argmax(power(scan)))
    if not 0 < top < len(scan) - 1:
        return math.nan
    bracket = tuple(scan[top - 1 : top + 2] / scan[top])
    peak = scipy.optimize.minimize_scalar(lambda x: -power(x * scan[top]), bracket)
    return 2 * math.pi / float(peak.x * scan[top])
