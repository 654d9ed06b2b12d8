"""The distributions of the two estimators, as in Figures 5 and 6 of Burridge (2015)."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from rsp_core import __version__
from rsp_core.analysis import logistic
from rsp_core.analysis.estimate import estimator_labels
from rsp_core.model import labels
from rsp_core.model.arrays import Flags, Floats
from rsp_core.model.trials import SEQUENCES, Trials, check_trials
from rsp_core.runtime.progress import Report, progress

_DRAWS, _FITTED = 2**24, 2**17  # At a time.
LONG_NAMES = {
    "memory": labels.LONG_NAMES["memory"],
    "p0": "chance of a hit before the first trial",
    "p1": "chance of a hit in the last trial",
    "sequences": "number of sequences",
    "seed": "seed",
    "estimate": "estimate of p1",
    "probability": "probability of an estimate within 1/2m of this",
    "mean_estimate": "mean estimate",
    "mean_estimate_error": "standard error of the mean estimate",
    "rmse": "root mean squared error of the estimate",
    "rmse_error": "standard error of the root mean squared error",
    "no_maximum": "number of sequences whose likelihood has no maximum",
}


def compare_estimators(
    *, memory: int, p0: float, p1: float, sequences: int = SEQUENCES, seed: int = 0
) -> xr.Dataset:
    """Estimate the last chance of a hit in random sequences, by regression and by counting.

    Parameters
    ----------
    memory : The length m of a sequence.
    p0, p1 : Trial k, from 1 to m, hits with the chance p0 + (p1 − p0) k / m.
    sequences, seed : How many sequences to draw, and from which seed.

    Returns
    -------
    For each `estimator`, the histogram `probability(estimator, estimate)`, `mean_estimate`, `rmse`
    and their standard errors. `no_maximum` counts the sequences whose likelihood has none. They are
    included, with the limit of the logistic estimate, which is 0 or 1.
    """
    trials = check_trials(memory, p0, p1, sequences, seed)
    with progress("Fitting", trials.sequences) as report:
        return distributions(trials, report)


def distributions(trials: Trials, report: Report) -> xr.Dataset:
    bins, kinds = trials.memory + 1, len(logistic.ESTIMATORS)
    histogram, moments, no_maximum = np.zeros((kinds, bins)), np.zeros((3, kinds)), 0
    for found, separated, counts in _fitted(trials):
        for own, column in zip(histogram, found.T, strict=True):
            np.add.at(own, np.rint(column * trials.memory).astype(int), counts)
        moments += [counts @ (found - trials.p1) ** power for power in (1, 2, 4)]
        no_maximum += int(counts[separated].sum())
        report(counts.sum())

    bias, square, fourth = moments / trials.sequences
    spreads = np.maximum([square - bias**2, fourth - square**2], 0)
    bias_error, square_error = np.sqrt(spreads / (trials.sequences - 1))
    rmse = np.sqrt(square)
    result = xr.Dataset(
        {
            "probability": (("estimator", "estimate"), histogram / trials.sequences),
            "mean_estimate": ("estimator", trials.p1 + bias),
            "mean_estimate_error": ("estimator", bias_error),
            "rmse": ("estimator", rmse),
            "rmse_error": ("estimator", square_error / np.where(rmse, 2 * rmse, 1)),
            "no_maximum": no_maximum,
        },
        {"estimate": np.arange(bins) / trials.memory, **trials._asdict()},
        {"rsp_core_version": __version__},
    )
    for name, variable in result.variables.items():
        variable.attrs["long_name"] = LONG_NAMES[str(name)]
    return result.assign_coords(estimator_labels())


def _fitted(trials: Trials) -> Iterator[tuple[Floats, Flags, np.ndarray]]:
    """Estimates, whether they are limits, and how many sequences gave each."""
    memory, p0, p1, sequences, seed = trials
    ages = np.arange(memory)
    chances = p1 - (p1 - p0) * ages / memory
    # Raw bits, which NumPy keeps stable between versions.
    generator, limits = np.random.SFC64(seed), np.ceil(chances * 2**53).astype(np.uint64)
    block, piece = _DRAWS // memory, max(1, _FITTED // memory)
    for begin in range(0, sequences, block):
        hits = np.empty((min(block, sequences - begin), memory), bool)
        keys = np.empty(len(hits), np.int64)
        for rows in (slice(first, first + piece) for first in range(0, len(hits), piece)):
            hits[rows] = generator.random_raw(hits[rows].shape) >> np.uint64(11) < limits
            # The likelihood depends only on the number of hits and the sum of their ages.
            keys[rows] = hits[rows] @ (ages * (memory + 1) + 1)
        _, unlike, counts = np.unique(keys, return_index=True, return_counts=True)
        for rows in (slice(first, first + piece) for first in range(0, len(unlike), piece)):
            yield *logistic.estimates(hits[unlike[rows]], ages.astype(float)), counts[rows]
