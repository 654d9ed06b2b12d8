"""The fastest-growing root of a characteristic equation, λ/ε + d = μ ĝ(λ)."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from rsp_core.theory.equations import Complexes, ConvergenceError, Equations
from rsp_core.theory.fixed_point import FixedPoint

_MOST_STEPS = 60
_ACCURACY = 1e-12
_MOST_SEEDS = 2**16


def growth(equations: Equations, point: FixedPoint, epsilons: Sequence[float]) -> Complexes:
    """For each ε, the growth rate of a small departure, plus i times its angular frequency."""
    return leading_roots(
        equations.transform, equations.memory, point.gains, point.damping, epsilons
    )


def leading_roots(
    transform: Callable[[ArrayLike], Complexes],
    memory: int,
    gains: Sequence[complex],
    damping: float,
    epsilons: Sequence[float],
) -> Complexes:
    """Newton's method, started beside every root that could lead."""
    # With z = mλ, |ĝ| ≲ 2/|z| bounds the roots that are not far to the left. They lie 2π apart.
    strongest = max(map(abs, gains))
    highest = min(math.sqrt(2 * max(epsilons) * memory * strongest), 2 * strongest / damping)
    ladder = 1j * np.arange(1, highest + 8, math.pi / 2) / memory
    ladder = np.append(ladder, -ladder)
    gain = np.array(gains)[:, None]

    roots = np.zeros(len(epsilons), complex)  # With ε = 0 nothing moves.
    moving = np.flatnonzero(epsilons)
    for part in np.array_split(moving, 1 + len(moving) * len(ladder) // _MOST_SEEDS):
        epsilon = np.take(epsilons, part)[:, None, None]
        # The roots without delay, and with ĝ = 1/(mλ), which holds for fast growth.
        prompt = epsilon * (gain - damping)
        fast = (
            np.sqrt((epsilon * damping / 2) ** 2 + epsilon * gain / memory) - epsilon * damping / 2
        )
        seeds = np.concatenate([prompt, fast, 0 * prompt + ladder], axis=2)
        found = _newton(transform, memory, gain, damping, epsilon, seeds)
        found = found.reshape(len(part), len(gains) * seeds.shape[2])
        if np.isnan(found).all(axis=1).any():
            raise ConvergenceError(f"no growth rate was found at memory {memory}")
        roots[part] = found[np.arange(len(part)), np.nanargmax(found.real, axis=1)]
    turning = np.abs(roots.imag)
    return np.asarray(roots.real + 1j * np.where(turning > 1e-9 * np.abs(roots), turning, 0))


def _newton(
    transform: Callable[[ArrayLike], Complexes],
    memory: int,
    gain: Complexes,
    damping: float,
    epsilon: Complexes,
    seeds: Complexes,
) -> Complexes:
    """The root that each seed leads to, or NaN."""
    roots = np.full(seeds.size, np.nan, complex)
    rate, gain, epsilon = (part.ravel() for part in np.broadcast_arrays(seeds, gain, epsilon))
    places, nudge = np.arange(seeds.size), 1e-6 / memory
    with np.errstate(all="ignore"):  # Seeds that stray to the left overflow.
        for _ in range(_MOST_STEPS):
            delayed = gain * transform(rate)
            residual = rate / epsilon + damping - delayed
            rate = rate - residual / (
                1 / epsilon - (gain * transform(rate + nudge) - delayed) / nudge
            )
            done = np.abs(residual) < _ACCURACY * (np.abs(gain) + damping)
            roots[places[done]] = rate[done]
            going = ~done & np.isfinite(rate)
            if not going.any():
                break
            places, rate, gain, epsilon = places[going], rate[going], gain[going], epsilon[going]
    return roots
