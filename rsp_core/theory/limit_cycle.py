"""The cycle on which an infinite population settles above onset."""

import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.analysis import series
from rsp_core.analysis.measure import UnsettledWarning
from rsp_core.model import labels
from rsp_core.model.arrays import Floats
from rsp_core.model.game import Game
from rsp_core.model.space import Space, make_space, memory_axis, placed, rate_axis
from rsp_core.runtime.progress import Report, progress
from rsp_core.runtime.threads import Task, run_all, thread_count
from rsp_core.theory import delay
from rsp_core.theory.equations import ConvergenceError, System, check_form
from rsp_core.theory.onset import Status, critical_epsilons, find_onset
from rsp_core.theory.roots import growth

_ACCURACY = 1e-4
_FEWEST_PERIODS = 24
_MOST_SAMPLES = 3_000_000
# The multiples of the first duration that are tried.
_LONGER = 2 ** np.arange(6)


def limit_cycle(
    *,
    memory: int | Iterable[int],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    epsilon_ratio: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    form: str = "agents",
    move: str = "rock",
    workers: int | None = None,
) -> xr.Dataset:
    """Follow the delay equations from beside the fixed point, for as long as they take to settle.

    The parameters are as for `mean_field`, and `move` as for `measure`.

    Returns
    -------
    `amplitude` and `period`, which are NaN where the fixed point is stable or does not oscillate.
    They are also NaN where `settled` is false, and a warning counts those. A solution that comes to
    rest elsewhere has the amplitude 0.
    """
    form, threads = check_form(form), thread_count(workers)
    series.move_index(move)
    rate = rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2, epsilon_ratio=epsilon_ratio)
    space = make_space(memory_axis(memory), payoffs, rate)
    space = placed(space, partial(critical_epsilons, form=form))
    with progress("Solving", space.size) as report:
        result = cycles(space, form, move, threads, report)
    if notice := unsettled_notice(result):
        warnings.warn(notice, UnsettledWarning, stacklevel=2)
    return result


def cycles(space: Space, form: str, move: str, threads: int, report: Report) -> xr.Dataset:
    table = np.tile([np.nan, np.nan, True], (len(space.pairs), len(space.rate.values), 1))
    column = series.move_index(move)

    def tasks() -> Iterator[Task]:
        for pair, rows in zip(space.pairs, table, strict=True):
            onset, epsilons = find_onset(system := System.of(*pair, form)), space.epsilons(*pair)
            roots = np.zeros(len(epsilons), complex)
            if onset.point and onset.status in (Status.ONSET, Status.OSCILLATING):
                roots = growth(onset.point.linear, epsilons)
            for epsilon, root, row in zip(epsilons, roots, rows, strict=True):
                if onset.is_at(epsilon):
                    row[:2] = 0, onset.period
                elif onset.point and root.real > 0:
                    yield _settle(system, onset.point.weights, epsilon, root, column, row)
                    continue
                report(1)

    run_all(tasks(), threads, report)
    amplitude, period, settled = (
        labels.by_pair(space, part, space.rate.name) for part in np.moveaxis(table, 2, 0)
    )
    return labels.dataset(
        space,
        series.long_names(move),
        amplitude=amplitude,
        period=period,
        settled=settled.astype(bool),
    ).assign_attrs(form=form)


def unsettled_notice(result: xr.Dataset) -> str | None:
    if result.settled.all():
        return None
    return (
        f"{np.count_nonzero(~result.settled):,} of {result.settled.size:,} solutions of the delay "
        "equations have not settled on a cycle, so their amplitude and period are NaN. They are "
        "very close to onset, or not periodic."
    )


def _settle(
    system: System, fixed_point: Floats, epsilon: float, root: complex, move: int, row: Floats
) -> Task:
    """Write the amplitude, the period and whether they have settled into `row`."""
    period = max(2 * math.pi / abs(root), 2 * system.longest)
    # Near onset the amplitude relaxes at twice the growth rate.
    duration = max(_FEWEST_PERIODS * period, 8 / root.real)
    interval = min(period / 64, delay.first_step([system.longest], epsilon, math.inf) / 12)
    nudge = 0.3 / math.sqrt(system.longest)
    start = (1 - nudge) * fixed_point + [nudge, 0, 0]

    row[2], left = False, 1.0
    problem = delay.Problem(system, epsilon, start, interval, _ACCURACY / 10)
    lengths = _LONGER * duration / interval
    with suppress(ConvergenceError):
        for samples in lengths[lengths <= _MOST_SAMPLES]:
            weights, left = np.empty((int(samples), 3)), left / 4
            for done in delay.solve(problem, weights):
                yield 3 * left * done
            _, earlier, later = np.array_split(weights[:, move], 3)
            cycle = _cycle(later, interval)
            resting = max(np.ptp(earlier), np.ptp(later)) < series.STILL
            if resting or np.allclose(_cycle(earlier, interval), cycle, _ACCURACY, 0):
                row[:] = (0, np.nan, True) if resting else (*cycle, True)
                break
    yield left


def _cycle(weight: Floats, interval: float) -> tuple[float, float]:
    """The amplitude and period. A smooth window stands in for a whole number of cycles."""
    window = np.hanning(len(weight)) ** 2
    deviation = weight - np.average(weight, weights=window)
    rising = np.flatnonzero((deviation[:-1] < 0) & (deviation[1:] >= 0))
    if len(rising) < 4:
        return math.nan, math.nan
    times = interval * (rising + deviation[rising] / (deviation[rising] - deviation[rising + 1]))
    amplitude = math.sqrt(2 * np.average(deviation**2, weights=window))
    return amplitude, (times[-1] - times[0]) / (len(times) - 1)
