"""Solving the delay equations, with ever shorter steps until two solutions agree."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rsp_core.kernel.loader import compiled
from rsp_core.model.arrays import Floats
from rsp_core.model.grid import Grid
from rsp_core.model.population import describe, shares
from rsp_core.model.replies import TIE
from rsp_core.theory import collocation
from rsp_core.theory.equations import ConvergenceError, System

TOLERANCE = 1e-6
MAX_STEPS = 10**9
_SHORTEN = 0.7
_MOST_PASSES = 10
_ROUNDING = 1e-15


def first_step(memories: Iterable[int], epsilon: float, interval: float) -> float:
    """The response turns over a change of 1/√m in x̄, which moves at no more than ε or 1/m."""
    if not epsilon:
        return math.inf
    step = 2.5 * min(max(1 / (epsilon * math.sqrt(m)), math.sqrt(m)) for m in memories)
    # The start fades in a time of 1/ε. That needs resolving only if samples fall within it.
    step = min(step, max(4 / epsilon, interval / 4))
    # A rung of a ladder, so that neighbouring values of ε share their matrices.
    return float(_SHORTEN ** math.ceil(math.log(step, _SHORTEN)))


class Problem(NamedTuple):
    system: System
    epsilon: float
    start: Floats
    interval: float
    tolerance: float


def solve(problem: Problem, weights: Floats) -> Iterator[float]:
    """Fill `weights` by (sample, move), yielding shares of the work that add up to 1."""
    system, epsilon, start, interval, tolerance = problem
    # Rounding alone would drive the solution off an unstable fixed point.
    if not epsilon or _drift(system, start) <= _ROUNDING * math.sqrt(system.longest):
        weights[:] = start
        yield 1
        return

    memories = [group.memory for group in system.groups]
    longest = min(first_step(memories, epsilon, interval), interval * (len(weights) - 1))
    steps = np.array([*(min(longest, max(memory, 4)) for memory in memories), longest], float)
    previous, gap, left = np.full_like(weights, np.inf), math.inf, 1.0
    for _ in range(_MOST_PASSES):
        left /= 2
        with suppress(ConvergenceError):  # Shorter steps will converge.
            for done in _pass(problem, weights, steps):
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
        f"the delay equations did not converge for {system} at epsilon {epsilon:g}: the two "
        f"finest solutions differ by {gap:.1e}, and the tolerance is {tolerance:g}. They may be "
        "chaotic there, or start beside an unstable point. Ask for a shorter duration, or a "
        "larger tolerance"
    )


def _drift(system: System, weights: Floats) -> float:
    """The fastest change over ε, if every agent has held these weights for ever."""
    replies = np.array([group.response()(weights)[0] for group in system.groups])
    return float(np.abs(replies[:, :TIE] - (1 - replies[:, TIE:]) * weights).max())


def _pass(problem: Problem, weights: Floats, steps: Floats) -> Iterator[float]:
    """One solution, which takes each memory's own short steps until the start has left it.

    The weights have a corner at time 0, whose echoes long steps would all miss in the same way.
    """
    system, epsilon, start, interval, tolerance = problem
    groups, duration, long = system.groups, interval * (len(weights) - 1), steps[-1]
    echoes = [collocation.age_range(group.stages)[1] + 2 * group.memory for group in groups]
    past: list[collocation.Stretch] = []
    own, now, taken = np.zeros((len(groups), 3)), 0.0, 0
    for step, until in zip(steps, [*echoes, math.inf], strict=True):
        if until <= now or (step == long and until < math.inf):
            continue
        count = math.ceil((min(until, duration + step) - now) / step)
        schemes = [
            collocation.scheme(group.memory, group.stages, epsilon, step) for group in groups
        ]
        members = [
            compiled("_delay").Group(
                group.compiled_response(),
                share,
                scheme,
                weight,
                collocation.inherited(group.memory, group.stages, past, now, step, count),
            )
            for group, share, scheme, weight in zip(
                groups, system.shares, schemes, own, strict=True
            )
        ]
        stepper = compiled("_delay").Stepper(
            members,
            schemes[0],
            start,
            weights[taken:],
            ((taken * interval - now) / step, interval / step),
            max(_ROUNDING, tolerance / (duration / long + 100)),
            _ROUNDING * (1 + min(1, epsilon * step) * math.sqrt(system.longest)),
        )
        # Some tens of milliseconds of work.
        cost = len(groups) * (20 * math.sqrt(system.longest) + len(schemes[-1].fading))
        stride = 1 + int(1e5 / cost)
        for begin in range(0, count, stride):
            if not stepper.advance(stretch := min(stride, count - begin)):
                raise ConvergenceError
            yield stretch / count if step == long else 0
        now, taken = now + step * count, taken + stepper.samples
        if taken == len(weights):
            return
        past.append(collocation.Stretch(stepper.latest_steps(), step, now))
        own = np.array([member.latest for member in members])


def check_steps(grid: Grid) -> None:
    for memory, interval, samples in zip(
        grid.memory.values, grid.intervals, grid.samples, strict=True
    ):
        epsilon = max(grid.epsilon(memory, max(grid.rate.values), g) for g in grid.game.values)
        duration = interval * (samples - 1)
        steps = duration / first_step(shares(memory), epsilon, interval)
        if steps > MAX_STEPS:
            raise ValueError(
                f"duration {duration:g} at {describe(memory)} and epsilon {epsilon:g} takes "
                f"{steps:.3g} steps; the limit is {MAX_STEPS:.0e}"
            )
