"""Taking values from results, but only at the paper's parameters."""

import json
import math
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.analysis.repeats import average
from rsp_core.claims.verdict import Value
from rsp_core.model import values
from rsp_core.model.game import as_game
from rsp_core.model.grid import DEFAULT_START

# The spread of fewer is too uncertain to judge by.
_FEWEST_SEEDS = 4
_LONGEST_INTERVAL = 50


class Untested(Exception):
    """The results lack what a claim needs, because the config is not the paper's."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Untested(what)


def at(results: xr.Dataset, *along: str, **parameters: Any) -> xr.Dataset:
    """The results at these values. They may still vary by seed, and `along` further dimensions."""
    for name, value in parameters.items():
        key = "matrix" if name == "payoffs" else name
        require(key in results.coords and results[key].ndim <= 1, f"{name} {value}")
        matches = results[key] == (as_game(name, value).exact if name == "payoffs" else value)
        require(matches.any(), f"{name} {value}")
        results = results.isel(dict.fromkeys(matches.dims, matches.values.argmax()))
    for dimension in set(results.get("amplitude", xr.DataArray()).dims) - {"seed", *along}:
        require(results.sizes[dimension] == 1, f"a single {dimension}")
        results = results.squeeze(dimension)
    return results


def lasting(results: xr.Dataset, duration: float) -> xr.Dataset:
    """The results, if their runs have had time to settle and are started and measured as usual."""
    config = json.loads(results.config)
    enough = "duration" in config and values.positive("duration", config["duration"]) >= duration
    require(enough and "discard" not in config, f"a duration of {duration:,} and no discard")
    require((results.interval <= _LONGEST_INTERVAL).all(), f"an interval up to {_LONGEST_INTERVAL}")
    require(tuple(results.start) == DEFAULT_START, "the default start")
    return results


def later_half(results: xr.Dataset) -> xr.Dataset:
    """The part of one memory's trajectories that the measures use."""
    require("weight" in results, "trajectories")
    (along,), samples = results.time.dims, int(results.time.count())
    results = results.isel({along: slice(samples // 2, samples)})
    return results.swap_dims({along: "time"}).load()


def exact(value: Any) -> Value:
    return Value(round(float(value), 12), 0)


def over_seeds(value: xr.DataArray) -> Value:
    require("seed" in value.dims and value.count() >= _FEWEST_SEEDS, f"{_FEWEST_SEEDS} seeds")
    return Value(*map(float, average(value)[:2]))


def share_of_seeds(flags: xr.DataArray) -> Value:
    """The error is Agresti and Coull's, which does not vanish when all seeds agree."""
    seeds, count = flags.size, np.count_nonzero(flags)
    shrunk = (count + 2) / (seeds + 4)
    return Value(count / seeds, math.sqrt(shrunk * (1 - shrunk) / (seeds + 4)))
