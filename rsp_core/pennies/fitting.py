"""Fitting learning rules to each player by maximum likelihood, and comparing them."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.kernel.loader import compiled
from rsp_core.pennies import datasets, defaults, peaks
from rsp_core.pennies.models import Model, find_agent
from rsp_core.pennies.options import Search
from rsp_core.pennies.reading import read
from rsp_core.pennies.sequences import POOLED, Sequences, Unit, arrange
from rsp_core.runtime.progress import progress
from rsp_core.runtime.threads import Task, run_all, thread_count

_OF_A_MODEL = {
    "log_likelihood": "maximum log-likelihood",
    "held_out": "log-likelihood of each fold, by a fit to the others",
    "eta_n_correlation": "correlation between the estimates of eta and n",
}
_OF_A_PARAMETER = {
    "estimate": "maximum-likelihood estimate",
    "low": "lower end of the 95% profile interval",
    "high": "upper end of the 95% profile interval",
}
_STRETCH = 10
_FIRST_STAGE = 100  # The fewest trials that say where to look.


def fit(
    trials: Any,
    *,
    models: Any = None,
    starts: int = defaults.STARTS,
    folds: int = defaults.FOLDS,
    intervals: bool = True,
    seed: int = 0,
    workers: int | None = None,
    **columns: Any,
) -> xr.Dataset:
    """Fit each model, by default all, to each player in each condition.

    `trials` and any further options are as for `read`. The held-out likelihood deals a player's
    trials out to `folds`; 0 skips it.
    """
    search = Search.checked(models, starts, folds, seed)
    threads = thread_count(workers)
    table = read(trials, **columns)
    data = arrange(table)
    names = list(dict.fromkeys(name for model in search.models for name in model.names))
    shape = *data.missed.shape, len(search.models)
    found = {name: np.full(shape, np.nan) for name in _OF_A_MODEL}
    found |= {name: np.full((*shape, len(names)), np.nan) for name in _OF_A_PARAMETER}
    points = [peaks.starting_points(m, search.starts, search.seed) for m in search.models]
    fewer = [peaks.starting_points(m, -(-search.starts // 3), search.seed) for m in search.models]

    def fit_one(unit: Unit, column: int) -> Task:
        model, index = search.models[column], (unit.player, unit.condition, column)
        size, slots = unit.size, list(map(names.index, model.names))
        *_, likelihood = stages = _stages(data, unit, model)
        tops = yield from peaks.find_peaks(stages, model, points[column], size)
        found["log_likelihood"][index], found["estimate"][index][slots] = _, best = tops[0]
        found["eta_n_correlation"][index] = peaks.correlation(likelihood, model, best, ("eta", "n"))
        if intervals:
            ends = np.transpose(peaks.intervals(likelihood, model, tops))
            found["low"][index][slots], found["high"][index][slots] = ends
        held_out = 0.0
        for fold in range(search.folds):
            rest = _stages(data, unit, model, _folds(size, search.folds) != fold)
            height, best = (yield from peaks.find_peaks(rest, model, fewer[column], size))[0]
            held_out += likelihood.at(best)[0] - height
        found["held_out"][index] = held_out if search.folds else np.nan

    tasks = (fit_one(unit, column) for unit in data.units for column in range(shape[-1]))
    with progress("Fitting", len(data.choices) * shape[-1] * (1 + search.folds)) as report:
        run_all(tasks, threads, report)
    results = _dataset(data, search, names, found)
    settings = {"starts": search.starts, "folds": search.folds, "seed": search.seed}
    return datasets.finish(results, table, data, **settings)


def log_likelihood(trials: Any, model: object, **columns: Any) -> xr.DataArray:
    """Of each player's choices under a model with given parameters, such as "wsls:win_stay=0.9"."""
    agent = find_agent("model", model)
    table = read(trials, **columns)
    data = arrange(table)
    found = np.full(data.missed.shape, np.nan)
    for unit in data.units:
        found[unit[:2]] = _stages(data, unit, agent.model)[-1].at(agent.values)[0]
    variable = ("player", "condition"), found, {"long_name": f"log-likelihood of {agent}"}
    results = xr.Dataset({"log_likelihood": variable}, {"condition": data.conditions or [POOLED]})
    return datasets.finish(results, table, data)["log_likelihood"]


def _folds(trials: int, folds: int) -> NDArray[np.int64]:
    """Short stretches are dealt out in turn.

    With one long stretch to a fold, the last would be extrapolated. A rule that never forgets can
    then run to the wrong edge, and one such player outweighs all the others.
    """
    stretch = min(_STRETCH, max(1, trials // folds))
    return np.arange(trials) // stretch % folds


def _stages(
    data: Sequences, unit: Unit, model: Model, counted: NDArray[np.bool_] | bool = True
) -> list[Any]:
    """The likelihoods of a player's first trials, each of twice as many, and the last of all."""
    bounds, span = [parameter.bounds for parameter in model.parameters], unit.span
    size, likelihood = unit.size, compiled("_learning").Likelihood
    arrays = data.choices[span], data.wins[span], data.ages[span], np.full(size, counted, np.int8)
    return [
        likelihood(model.rule, bounds, *(array[: size >> halvings] for array in arrays))
        for halvings in reversed(range(max(1, (size // _FIRST_STAGE).bit_length())))
    ]


def _dataset(
    data: Sequences, search: Search, names: list[str], found: dict[str, Any]
) -> xr.Dataset:
    dims = "player", "condition", "model", "parameter"
    trials = np.zeros(data.missed.shape, np.int64)
    for unit in data.units:
        trials[unit[:2]] = unit.size
    free = np.array([len(model.parameters) for model in search.models])
    deviance = -2 * found["log_likelihood"]
    found |= {"trials": trials, "missed": data.missed, "aic": deviance + 2 * free}
    found["bic"] = deviance + free * np.log(np.maximum(trials, 1))[..., None]
    long_names = {
        "trials": "trials played",
        "missed": "trials missed",
        **_OF_A_PARAMETER,
        **_OF_A_MODEL,
        "aic": "Akaike's information criterion",
        "bic": "Bayesian information criterion",
    }
    return xr.Dataset(
        {
            name: (dims[: found[name].ndim], found[name], {"long_name": long_name})
            for name, long_name in long_names.items()
        },
        {
            "condition": data.conditions or [POOLED],
            "model": ("model", [m.name for m in search.models], {"long_name": "learning rule"}),
            "parameter": ("parameter", names, {"long_name": "parameter"}),
        },
    )
