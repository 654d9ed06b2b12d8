"""The onset of cycles, as users call it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.model import labels
from rsp_core.model.game import Game
from rsp_core.model.space import (
    ABSENT,
    Space,
    make_space,
    memory_or_population,
    optional_rate_axis,
    placed,
)
from rsp_core.runtime.progress import Report, progress
from rsp_core.theory.equations import Complexes, System, check_form
from rsp_core.theory.onset import check_size, critical_epsilons, find_onset
from rsp_core.theory.roots import growth

LONG_NAMES = {
    "epsilon_c": "learning rate at onset, ε_c",
    "period_c": "period at onset",
    "fixed_point": "weight at the fixed point",
    "status": "whether there is an onset, or why not",
    "growth_rate": "growth rate of a small departure from the fixed point",
    "frequency": "angular frequency of a small departure from the fixed point",
}


def hopf(
    *,
    memory: int | Iterable[int] | None = None,
    population: Mapping[int, int] | Iterable[Any] | None = None,
    payoffs: Game | Iterable[Any],
    form: str = "agents",
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
    epsilon_ratio: float | Iterable[float] | None = None,
) -> xr.Dataset:
    """Find where the fixed point of the game's fully mixed equilibrium gives way to cycles.

    Parameters
    ----------
    memory, payoffs : As for `simulate`.
    population : A fixed mix, as for `evolve`, in place of `memory`. Only its shares matter.
    form : "agents", which follows the simulated agents, or "paper", equations 28 and 29.
    epsilon, epsilon_m2, epsilon_ratio : Optionally one of these, for the growth rate there.

    Returns
    -------
    `epsilon_c`, `period_c` and `fixed_point(..., move)`. Unless `status` is "onset", the first two
    are NaN and it says why. Given a learning rate, also `growth_rate` and `frequency`: a small
    departure from the fixed point goes as exp(growth_rate · t) cos(frequency · t).
    """
    form = check_form(form)
    rate = optional_rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2, epsilon_ratio=epsilon_ratio)
    space = make_space(memory_or_population(memory, population), payoffs, rate)
    check_size(space.memory.values)
    space = placed(space, partial(critical_epsilons, form=form))
    with progress("Finding onsets", len(space.pairs)) as report:
        return onsets(space, form, report)


def onsets(space: Space, form: str, report: Report) -> xr.Dataset:
    pairs = space.pairs
    critical, fixed = np.empty((len(pairs), 2)), np.full((len(pairs), 3), np.nan)
    roots = np.full((len(pairs), len(space.rate.values)), complex(np.nan, np.nan))
    statuses = []
    for row, pair in enumerate(pairs):
        onset = find_onset(System.of(*pair, form))
        critical[row] = onset.epsilon, onset.period
        statuses.append(onset.status.value)
        if onset.point:
            fixed[row] = onset.point.weights
            if space.rate is not ABSENT:
                roots[row] = growth(onset.point.linear, space.epsilons(*pair))
        report(1)

    return labels.dataset(
        space,
        LONG_NAMES,
        labels.moves(),
        epsilon_c=labels.by_pair(space, critical[:, 0]),
        period_c=labels.by_pair(space, critical[:, 1]),
        fixed_point=labels.by_pair(space, fixed, "move"),
        status=labels.by_pair(space, np.array(statuses)),
        **root_variables(space, roots),
    ).assign_attrs(form=form)


def root_variables(space: Space, roots: Complexes) -> dict[str, labels.Variable]:
    """The growth rate and frequency, from roots by (pair, rate), if the space has a rate."""
    parts = {} if space.rate is ABSENT else {"growth_rate": roots.real, "frequency": roots.imag}
    return {name: labels.by_pair(space, part, space.rate.name) for name, part in parts.items()}
