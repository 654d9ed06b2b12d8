"""The fastest-growing root of the linearised equations."""

import math
from collections.abc import Sequence

import numpy as np

from rsp_core.theory.equations import Complexes, ConvergenceError
from rsp_core.theory.linear import Linear, eigenvalues

_MOST_STEPS = 60
_ACCURACY = 1e-12
_MOST_ENTRIES = 2**18


@np.errstate(all="ignore")  # ĝ overflows far to the left.
def growth(linear: Linear, epsilons: Sequence[float], *, damped: bool = True) -> Complexes:
    """For each ε, the growth rate of a small departure, plus i times its angular frequency.

    It comes from Newton's method, started beside every root that could lead. Without `damped`, a
    mix's rate may be too low where it is well below 0, and is found several times as fast.
    """
    thorough = damped and len(linear.memories) > 1
    damping, ladder = linear.damping, _ladder(linear, max(epsilons))
    ladder = np.append(ladder, _faint(linear)) if thorough else ladder
    # The delay moves two modes far. Each rung follows those, and perhaps the next two.
    modes, followed = linear.modes(ladder), 4 if thorough else 2
    far = np.take_along_axis(modes, np.abs(modes + damping).argsort()[:, -followed:], 1).ravel()
    # For fast growth ĝ = 1/(mλ), which leaves a quadratic equation with these coefficients.
    gains = eigenvalues(np.tensordot(linear.shares / linear.memories, linear.jacobians, 1))

    roots = np.zeros(len(epsilons), complex)  # With ε = 0 nothing moves.
    moving = np.flatnonzero(epsilons)
    stride = max(1, _MOST_ENTRIES // (len(far) * modes.shape[1] ** 2))
    for begin in range(0, len(moving), stride):
        part = moving[begin : begin + stride]
        epsilon = np.take(epsilons, part)[:, None]
        prompt = 0 * epsilon + linear.prompt_modes
        fast = np.sqrt(damping**2 / 4 + gains / epsilon) - damping / 2
        seeds = np.hstack([epsilon * prompt, epsilon * fast, 0 * epsilon + ladder.repeat(followed)])
        aims = np.hstack([prompt, fast, 0 * epsilon + far])
        found = _newton(linear, epsilon, seeds, aims, by_gain=True)
        if thorough:  # In a mix, modes can meet, and either way of following them can go astray.
            found = np.hstack([found, _newton(linear, epsilon, seeds, aims, by_gain=False)])
        if np.isnan(found).all(axis=1).any():
            memories = ", ".join(map(str, linear.memories))
            raise ConvergenceError(f"no growth rate was found at memory {memories}")
        roots[part] = found[np.arange(len(part)), np.nanargmax(found.real, axis=1)]
    turning = np.abs(roots.imag)
    return np.asarray(roots.real + 1j * np.where(turning > 1e-9 * np.abs(roots), turning, 0))


def _ladder(linear: Linear, epsilon: float) -> Complexes:
    """With z = mλ, |ĝ| ≲ 2/|z| bounds the roots that are not far to the left. They lie 2π apart."""
    rungs, reached = [], 0.0
    for memory in reversed(linear.memories):
        highest = min(
            math.sqrt(2 * epsilon * memory * linear.strength),
            2 * linear.strength / linear.dampings.min(),
        )
        heights = np.arange(1, highest + 8, math.pi / 2) / memory
        rungs.append(heights[heights > reached])
        reached = max(reached, heights[-1])
    return np.asarray(1j * np.concatenate(rungs))


def _faint(linear: Linear) -> Complexes:
    """A rare memory's roots lie to the left, where exp(−z) makes up for its weak pull.

    They can still lead, if the common memories are short and settle at once.
    """
    phases = np.arange(1, 10)
    depths = np.log1p(phases / np.maximum(linear.pulls, _ACCURACY)[:, None])
    memories = np.array(linear.memories)[:, None]
    nearest = (depths / memories)[:, 0].argsort()[:2]
    # From too far left, Newton's method comes back steadily. From the right it overshoots.
    places = [1j * phases - depth for depth in (depths / 2, depths, depths + 3)]
    return np.ravel(np.expm1(places / memories)[:, nearest])


def _newton(
    linear: Linear, epsilon: Complexes, seeds: Complexes, aims: Complexes, *, by_gain: bool
) -> Complexes:
    """The root that each seed leads to, or NaN.

    It starts along the mode nearest to its aim, and goes on with the one that has most nearly the
    same gain, or else with the one nearest to a root.
    """
    roots = np.full(seeds.size, np.nan, complex)
    rate, aim, epsilon = (part.ravel() for part in np.broadcast_arrays(seeds, aims, epsilon))
    places, nudge = np.arange(seeds.size), 1e-6 / linear.memories[-1]
    delay = linear.delay(rate)
    for _ in range(_MOST_STEPS):
        mode = _nearest(linear.modes(rate), aim)
        slope = (_nearest(linear.modes(rate + nudge), mode) - mode) / nudge
        residual, gain = rate / epsilon - mode, (mode + linear.damping) / delay
        rate = rate - residual / (1 / epsilon - slope)
        done = np.abs(residual) < _ACCURACY * (linear.strength + 1)
        roots[places[done]] = rate[done]
        going = ~done & np.isfinite(rate)
        if not going.any():
            break
        places, rate, epsilon = places[going], rate[going], epsilon[going]
        delay = linear.delay(rate)
        aim = gain[going] * delay - linear.damping if by_gain else rate / epsilon
    return roots.reshape(seeds.shape)


def _nearest(modes: Complexes, aim: Complexes) -> Complexes:
    return np.asarray(modes[np.arange(len(aim)), np.abs(modes - aim[:, None]).argmin(axis=1)])
