"""The fastest-growing root of the linearised equations."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from rsp_core.theory.equations import Complexes, ConvergenceError
from rsp_core.theory.linear import Linear, eigenvalues

_MOST_STEPS = 60
_ACCURACY = 1e-12
_NUDGE = 1e-6
_MOST_ENTRIES = 2**18

# From (λ, ε, gain): a step towards a root, how far λ/ε is from its mode, and that mode's gain.
type Step = Callable[
    [Linear, Complexes, Complexes, Complexes], tuple[Complexes, Complexes, Complexes]
]


@np.errstate(all="ignore")  # ĝ overflows far to the left.
def growth(linear: Linear, epsilons: Sequence[float], *, damped: bool = True) -> Complexes:
    """For each ε, the growth rate of a small departure, plus i times its angular frequency.

    It comes from Newton's method, started beside every root that could lead. Without `damped`, a
    mix's rate may be too low where it is well below 0, and is found several times as fast.
    """
    thorough = damped and len(linear.memories) > 1
    damping, ladder = linear.damping, _ladder(linear, max(epsilons))
    ladder = np.append(ladder, _faint(linear)) if thorough else ladder
    # The delay moves two modes far. Each rung follows both.
    modes = linear.modes(ladder)
    far = np.take_along_axis(modes, np.abs(modes + damping).argsort()[:, -2:], 1).ravel()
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
        seeds = np.hstack([epsilon * prompt, epsilon * fast, 0 * epsilon + ladder.repeat(2)])
        aims = (np.hstack([prompt, fast, 0 * epsilon + far]) + damping) / linear.delay(seeds)
        found = _newton(linear, _along_mode, seeds, epsilon, aims)
        if thorough:  # In a mix, modes can meet, and following one can go astray.
            # Of two roots that nearly meet, a seed on their right finds the one that leads.
            seeds = np.hstack([epsilon * prompt, epsilon * (prompt + 0.1), 0 * epsilon + ladder])
            others = _newton(linear, _along_determinant, seeds, epsilon, seeds)
            found = np.hstack([found, others])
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


def _newton(linear: Linear, step: Step, *start: Complexes) -> Complexes:
    """The root that each seed leads to, or NaN."""
    rate, epsilon, gain = (part.ravel() for part in np.broadcast_arrays(*start))
    roots, places = np.full(rate.size, np.nan, complex), np.arange(rate.size)
    for _ in range(_MOST_STEPS):
        change, residual, gain = step(linear, rate, epsilon, gain)
        done = np.abs(residual) < _ACCURACY * (linear.strength + 1)
        roots[places[done]] = np.where(np.isfinite(change), rate - change, rate)[done]
        going = ~done & np.isfinite(change)
        if not going.any():
            break
        places = places[going]
        rate, epsilon, gain = (rate - change)[going], epsilon[going], gain[going]
    return roots.reshape(start[0].shape)


def _along_mode(
    linear: Linear, rate: Complexes, epsilon: Complexes, gain: Complexes
) -> tuple[Complexes, Complexes, Complexes]:
    """Keeps to the mode that has most nearly the same gain as before."""
    delay, nudge = linear.delay(rate), _NUDGE / linear.memories[-1]
    mode = _nearest(linear.modes(rate), gain * delay - linear.damping)
    slope = (_nearest(linear.modes(rate + nudge), mode) - mode) / nudge
    residual = rate / epsilon - mode
    return residual / (1 / epsilon - slope), residual, (mode + linear.damping) / delay


def _along_determinant(
    linear: Linear, rate: Complexes, epsilon: Complexes, gain: Complexes
) -> tuple[Complexes, Complexes, Complexes]:
    """Needs no gain, since the product over all modes does not care which is which."""
    nudge = _NUDGE / linear.memories[-1]
    here, beside = ((at / epsilon)[:, None] - linear.modes(at) for at in (rate, rate + nudge))
    return nudge / (beside.prod(axis=1) / here.prod(axis=1) - 1), _nearest(here, 0 * rate), gain


def _nearest(modes: Complexes, aim: Complexes) -> Complexes:
    return np.asarray(modes[np.arange(len(aim)), np.abs(modes - aim[:, None]).argmin(axis=1)])
