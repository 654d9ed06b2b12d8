"""What followed agents could infer from their memories."""

import numpy as np
import xarray as xr

from rsp_core.analysis import logistic, series
from rsp_core.analysis.slabs import slabs
from rsp_core.model import labels
from rsp_core.model.arrays import Flags
from rsp_core.runtime.progress import progress

# Fitting holds about this many copies of its input.
_COPIES = 16


def estimate(runs: xr.Dataset, *, move: str = "rock") -> xr.Dataset:
    """Estimate the population's present weight on a move, from each followed agent's memory.

    Parameters
    ----------
    runs : The result of `simulate` with `follow`, or a results file of such a sweep.
    move : The move whose weight is estimated.

    Returns
    -------
    `estimate(..., time, agent, estimator)`, by "logistic" regression on time and by "counting",
    and `no_maximum`, which is true where the likelihood has none and its limit is taken. The
    logistic estimate is NaN while any move from the start, which has no time, is remembered.
    """
    wanted = series.move_index(move)
    if not isinstance(runs, xr.Dataset):
        raise TypeError(f"runs must be an xarray Dataset, but is {type(runs)}")
    if not {"remembered_move", "remembered_time"} <= set(runs) or "recency" not in runs.dims:
        raise ValueError("runs must hold whole memories of agents; simulate with `follow=[0]`")
    template = runs.remembered_move.isel(recency=0, drop=True)
    moves, times = (
        runs[name].variable.transpose(*template.dims, "recency")
        for name in ("remembered_move", "remembered_time")
    )
    now = runs.time.variable.set_dims(template.sizes).values

    found = np.full((*template.shape, len(logistic.ESTIMATORS)), np.nan)
    separated = np.zeros(template.shape, bool)
    with progress("Estimating", template.size) as report:
        for slab in slabs(template.shape, _COPIES * runs.sizes["recency"]):
            where = (*slab, ...)
            seen, ages = moves[where].values, now[where][..., None] - times[where].values
            lengths = np.count_nonzero(np.isfinite(seen), axis=-1)
            for length in np.unique(lengths[lengths > 0]):
                own = lengths == length
                found[where][own], separated[where][own] = _estimates(
                    seen[own][:, :length] == wanted, ages[own][:, :length]
                )
            report(lengths.size)

    described = {"long_name": f"estimate of the weight on {move}", "move_estimated": move}
    variables = {
        "estimate": ((*template.dims, "estimator"), found, described),
        "no_maximum": (template.dims, separated, {"long_name": "the likelihood has no maximum"}),
    }
    return xr.Dataset(variables, {**template.coords, **estimator_labels()}, runs.attrs)


def estimator_labels() -> dict[str, labels.Variable]:
    names = list(logistic.ESTIMATORS)
    return {"estimator": xr.Variable("estimator", names, {"long_name": "estimator"})}


def _estimates(hits: Flags, ages: np.ndarray) -> tuple[np.ndarray, Flags]:
    timed = np.isfinite(ages[:, -1])
    found = np.column_stack([np.full(len(hits), np.nan), hits.mean(axis=1)])
    separated = np.zeros(len(hits), bool)
    found[timed], separated[timed] = logistic.estimates(hits[timed], ages[timed])
    return found, separated
