"""The mix of two memories at which cycles begin."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
lazy import scipy

from rsp_core.model import labels, values
from rsp_core.model.game import Game
from rsp_core.model.population import check_memory
from rsp_core.model.space import Space, make_space, population_axis, rate_axis
from rsp_core.runtime.progress import Report, progress
from rsp_core.theory.equations import Complexes, Equations, System, check_form
from rsp_core.theory.fixed_point import Equilibrium, find_fixed_point, mixed_equilibrium
from rsp_core.theory.onset import Status
from rsp_core.theory.roots import growth

LONG_NAMES = {
    "share": "share of memory {second} at onset",
    "period_c": "period at onset",
    "status": "whether there is an onset, or why not",
}
# Closer together at both ends, where a few agents of a much longer memory can decide.
_SHARES = (1 - np.cos(np.linspace(0, math.pi, 33))) / 2


class Throughout(StrEnum):
    STABLE = "stable for every share"
    UNSTABLE = "unstable for every share"


class Crossing(NamedTuple):
    status: Status | Throughout
    share: float = math.nan
    period: float = math.nan


def critical_share(
    *,
    memory: Iterable[int],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    payoffs: Game | Iterable[Any],
    form: str = "agents",
) -> xr.Dataset:
    """Find the share of a second memory at which a large, fixed mix is at the onset of cycles.

    Parameters
    ----------
    memory : Two memory lengths, such as (10, 100).
    epsilon, epsilon_m2, payoffs, form : As for `hopf`. `epsilon_m2` uses the longer memory.

    Returns
    -------
    `share`, the least share of the second memory at which the fixed point changes between stable
    and oscillating, and `period_c` there. Unless `status` is "onset", they are NaN and it says why.
    """
    form, allowed = check_form(form), "two memory lengths, such as (10, 100)"
    if not values.is_list(memory):
        raise TypeError(values.complaint("memory", memory, allowed))
    if len(pair := values.distinct("memory", memory, check_memory)) != 2:
        raise ValueError(values.complaint("memory", pair, allowed))
    rate = rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2)
    space = make_space(population_axis(dict.fromkeys(pair, 1)), payoffs, rate)
    with progress("Finding shares", space.size) as report:
        result = critical_shares(space, pair, form, report)
    return result.drop_vars(["mix", "population"]).sel(memory=list(pair))


def critical_shares(space: Space, memories: Sequence[int], form: str, report: Report) -> xr.Dataset:
    known: dict[tuple[object, ...], list[Crossing]] = {}  # Mixes usually have the same ε.
    table = []
    for mix, game in space.pairs:
        epsilons = space.epsilons(mix, game)
        if (key := (game, *epsilons)) not in known:
            known[key] = []
            for crossing in _crossings([Equations(m, game, form) for m in memories], epsilons):
                known[key].append(crossing)
                report(1)
        table.append(known[key])

    statuses = [[crossing.status.value for crossing in row] for row in table]
    numbers = np.array([[crossing[1:] for crossing in row] for row in table])
    parts = {"share": numbers[..., 0], "period_c": numbers[..., 1], "status": np.array(statuses)}
    return labels.dataset(
        space,
        {name: text.format(second=memories[1]) for name, text in LONG_NAMES.items()},
        **{name: labels.by_pair(space, part, space.rate.name) for name, part in parts.items()},
    ).assign_attrs(form=form)


def _crossings(groups: list[Equations], epsilons: list[float]) -> Iterator[Crossing]:
    if not (equilibrium := mixed_equilibrium(groups[0].game)):
        yield from [Crossing(Status.NO_EQUILIBRIUM)] * len(epsilons)
        return
    scan = np.array([_roots(groups, equilibrium, share, epsilons).real for share in _SHARES])
    for epsilon, rates in zip(epsilons, scan.T, strict=True):
        changes = np.diff(rates > 0) & np.isfinite(np.diff(rates))
        if changes.any():
            first = changes.argmax()
            yield _refine(groups, equilibrium, epsilon, *_SHARES[first : first + 2])
        elif np.isnan(rates).any():
            yield Crossing(Status.NO_FIXED_POINT)
        else:
            yield Crossing(Throughout.UNSTABLE if rates[0] > 0 else Throughout.STABLE)


def _refine(
    groups: list[Equations], equilibrium: Equilibrium, epsilon: float, low: float, high: float
) -> Crossing:
    def root(share: float) -> complex:
        (found,) = _roots(groups, equilibrium, share, [epsilon])
        if np.isnan(found):
            raise LookupError
        return complex(found)

    try:
        share = scipy.optimize.brentq(lambda share: root(share).real, low, high, xtol=1e-12)
        crossing = root(share)
    except LookupError:
        return Crossing(Status.NO_FIXED_POINT)
    if abs(crossing.real) > 1e-6 * max(abs(crossing), epsilon):  # It jumps to another point.
        return Crossing(Status.NO_FIXED_POINT)
    if not crossing.imag:
        return Crossing(Status.UNSTABLE)
    return Crossing(Status.ONSET, share, 2 * math.pi / crossing.imag)


def _roots(
    groups: list[Equations], equilibrium: Equilibrium, share: float, epsilons: list[float]
) -> Complexes:
    point = find_fixed_point(
        System(dict(zip(groups, [1 - share, share], strict=True))), equilibrium
    )
    if not point:
        return np.full(len(epsilons), np.nan, complex)
    return growth(point.linear, epsilons, damped=False)
