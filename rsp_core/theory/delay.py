"""Solving the delay equations, with ever shorter steps until two solutions agree."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rsp_core.analysis.noise import Floats
from rsp_core.kernel.loader import compiled
from rsp_core.theory import collocation
from rsp_core.theory.equations import ConvergenceError, Equations, drift

TOLERANCE = 1e-6
MAX_STEPS = 10**9
_SHORTEN = 0.7
_MOST_PASSES = 10
_ROUNDING = 1e-15


def first_step(memory: int, epsilon: float, interval: float) -> float:
    """The response turns over a change of 1/√m in x̄, which moves at no more than ε or 1/m."""
    if not epsilon:
        return math.inf
    step = 2.5 * max(1 / (epsilon * math.sqrt(memory)), math.sqrt(memory))
    # The start fades in a time of 1/ε. That needs resolving only if samples fall within it.
    step = min(step, max(4 / epsilon, interval / 4))
    # A rung of a ladder, so that neighbouring values of ε share their matrices.
    return float(_SHORTEN ** math.ceil(math.log(step, _SHORTEN)))


class Problem(NamedTuple):
    equations: Equations
    epsilon: float
    start: Floats
    interval: float
    tolerance: float


def solve(problem: Problem, weights: Floats) -> Iterator[float]:
    """Fill `weights` by (sample, move), yielding shares of the work that add up to 1."""
    equations, epsilon, start, interval, tolerance = problem
    # Rounding alone would drive the solution off an unstable fixed point.
    rounding = _ROUNDING * math.sqrt(equations.memory)
    if not epsilon or np.abs(drift(equations.response(), start)[0]).max() <= rounding:
        weights[:] = start
        yield 1
        return

    longest = min(first_step(equations.memory, epsilon, interval), interval * (len(weights) - 1))
    steps = np.array([min(longest, max(equations.memory, 4)), longest], float)
    previous, gap, left = np.full_like(weights, np.inf), math.inf, 1.0
    for _ in range(_MOST_PASSES):
        left /= 2
        with suppress(ConvergenceError):  # Shorter steps will converge.
            for done in _pass(problem, weights, *steps):
                yield left * done
            previous -= weights
            gap = max(previous.max(), -previous.min())
            if gap <= tolerance:
                weights[0] = start
                yield left
                return
            previous[:] = weights
        steps *= _SHORTEN
    raise ConvergenceError(
        f"the delay equations did not converge for {equations} at epsilon {epsilon:g}: the two "
        f"finest solutions differ by {gap:.1e}, and the tolerance is {tolerance:g}. They may be "
        "chaotic there, or start beside an unstable point. Ask for a shorter duration, or a "
        "larger tolerance"
    )


def _pass(problem: Problem, weights: Floats, short: float, long: float) -> Iterator[float]:
    """One solution, which takes short steps until the start has left the memory.

    The weights have a corner at time 0, whose echoes long steps would all miss in the same way.
    """
    equations, epsilon, start, interval, tolerance = problem
    memory, stages, total = equations.memory, equations.stages, interval * (len(weights) - 1) / long
    echoes = collocation.age_range(stages)[1] + 2 * memory
    opening = [(short, math.ceil(echoes / short))] if short < long else []
    handover, now, taken = collocation.NO_PAST, 0.0, 0
    for step, count in [*opening, (long, math.ceil(total) + 1)]:
        scheme = collocation.scheme(memory, stages, epsilon, step)
        stepper = compiled("_delay").Stepper(
            equations.compiled_response(),
            scheme,
            start,
            handover,
            weights[taken:],
            ((taken * interval - now) / step, interval / step),
            max(_ROUNDING, tolerance / (total + 100)),
            _ROUNDING * (1 + min(1, epsilon * step) * math.sqrt(memory)),
        )
        # Some tens of milliseconds of work.
        stride = 1 + int(1e5 / (20 * math.sqrt(memory) + len(scheme.fading)))
        for begin in range(0, count, stride):
            if not stepper.advance(steps := min(stride, count - begin)):
                raise ConvergenceError
            yield steps / count if step == long else 0
        if step < long:
            handover = collocation.hand_over(memory, stages, stepper.latest_steps(), short, long)
            now, taken = step * count, stepper.samples
