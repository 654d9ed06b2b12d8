"""The formulas of Burridge (2015) for the symmetric game and a long memory."""

import math
from collections.abc import Iterable

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
lazy import scipy

from rsp_core.model import labels
from rsp_core.model.population import longest
from rsp_core.model.scales import ONSET_EPSILON_M2, onset_period
from rsp_core.model.space import ABSENT, make_space, memory_axis, optional_rate_axis
from rsp_core.runtime.progress import progress
from rsp_core.theory import hopf
from rsp_core.theory.equations import Complexes
from rsp_core.theory.linear import Linear
from rsp_core.theory.roots import growth

LONG_NAMES = {
    **hopf.LONG_NAMES,
    "a": "derivative of p_rock along rock, equation 42",
    "b": "derivative of p_rock along scissors, equation 43",
    "c": "minus the derivative of p_scissors along scissors, equation 44",
    "epsilon_c": "learning rate at onset, equation 56",
    "epsilon_c_limit": "learning rate at onset, 32π/27m²",
    "period_c": "period at onset, equation 57",
}


def closed_forms(
    *,
    memory: int | Iterable[int],
    epsilon: float | Iterable[float] | None = None,
    epsilon_m2: float | Iterable[float] | None = None,
) -> xr.Dataset:
    """The paper's approximations for payoffs (1, 1, 1). `response` and `hopf` are exact.

    Returns
    -------
    The coefficients `a`, `b` and `c` (equations 42 to 44), `epsilon_c` and `epsilon_c_limit` (the
    two sides of 56) and `period_c` (57). Given a learning rate, also the `growth_rate` and angular
    `frequency` of the leading root of 50.
    """
    rate = optional_rate_axis(epsilon=epsilon, epsilon_m2=epsilon_m2)
    space = make_space(memory_axis(memory), (1, 1, 1), rate)
    m = np.array(space.memory.values, float)
    b = 1.5 * np.sqrt(m / math.pi)
    lean = 3 * math.sqrt(3) / (8 * math.pi)
    period = np.array([onset_period(each) for each in m])
    limit, phase = ONSET_EPSILON_M2 / m**2, 2 * math.pi * m / period
    columns = {
        "a": b / 2 - lean,
        "b": b,
        "c": b / 2 + lean,
        "epsilon_c": limit * phase / np.sin(phase),
        "epsilon_c_limit": limit,
        "period_c": period,
    }

    roots = []
    with progress("Finding roots", len(m)) as report:
        for pair in () if rate is ABSENT else space.pairs:
            roots.append(_roots(longest(pair[0]), space.epsilons(*pair)))
            report(1)
    return labels.dataset(
        space,
        LONG_NAMES,
        **{name: labels.by_pair(space, column) for name, column in columns.items()},
        **hopf.root_variables(space, np.array(roots)),
    )


def _roots(memory: int, epsilons: list[float]) -> Complexes:
    """Equation 50, divided by ελ. Its ages are spread evenly from 0 to m."""

    def transform(rate: ArrayLike) -> Complexes:
        age = memory * np.asarray(rate)
        return np.asarray(-scipy.special.expm1(-age) / age)

    turn = 0.75 * math.sqrt(3 * memory / math.pi) * np.array([[[0, 1], [-1, 0]]])
    return growth(Linear([memory], np.ones(1), [transform], turn, np.ones(1)), epsilons)
