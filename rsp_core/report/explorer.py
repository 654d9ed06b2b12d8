"""The part of a sweep that the page's explorer holds, which is bounded however large it is."""

import math
from itertools import product
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.figures import excerpts, grids

_MOST_CURVES, _MOST_RATES, _MOST_SAMPLES = 24, 40, 300
_PERIODS = 6
_UNIT = 100_000  # Weights go in as whole numbers of these, which are shorter.


def explorable(name: str, results: xr.Dataset) -> dict[str, Any]:
    """Curves along the learning rate, for each choice of the other parameters in row order."""
    rate = next((each for each in grids.RATES if each in results.dims), None)
    choices = sorted(grids.varied(results) - {"seed", rate}, key=results.amplitude.dims.index)
    singles = set(results.amplitude.dims) - {"seed", rate, *choices}
    results = results.squeeze(singles)
    places = _thinned(results, rate, choices)
    shown = results.isel(places)
    points = list(shown[rate].argsort().values) if rate else [0]

    notes = [
        f"{shown.sizes[key]:,} of {results.sizes[key]:,} values of {key} are shown."
        for key in places
        if shown.sizes[key] < results.sizes[key]
    ]
    if "weight" not in results:
        notes.append("This sweep keeps no trajectories, so there are no runs to show.")
    return {
        "name": name,
        "trajectories": "weight" in results,
        "notes": notes,
        "choices": [{"name": key, "options": list(map(str, shown[key].values))} for key in choices],
        "rate": results[rate or "epsilon"].long_name,
        "rates": len(points),
        "amplitude": results.amplitude.long_name,
        "seeds": results.seed.size,
        "seed": str(results.seed.values.flat[0]),
        "unit": _UNIT,
        "curves": [
            _curve(shown.isel(dict(zip(choices, place, strict=True))), rate, points)
            for place in product(*(range(shown.sizes[key]) for key in choices))
        ],
    }


def _thinned(results: xr.Dataset, rate: str | None, choices: list[str]) -> dict[str, np.ndarray]:
    """Evenly spread places along each dimension, with both ends."""
    sizes = {key: min(results.sizes[key], _MOST_CURVES) for key in choices}
    while math.prod(sizes.values()) > _MOST_CURVES:
        sizes[max(sizes, key=sizes.__getitem__)] -= 1
    sizes |= {rate: min(results.sizes[rate], _MOST_RATES)} if rate else {}
    return {
        key: np.linspace(0, results.sizes[key] - 1, size).round().astype(int)
        for key, size in sizes.items()
    }


def _curve(curve: xr.Dataset, rate: str | None, points: list[int]) -> dict[str, Any]:
    amplitude, error = grids.over_seeds(curve, "amplitude")
    columns = {
        "x": curve[rate or "epsilon"],
        "epsilon": curve.epsilon,
        "ratio": grids.onset_ratio(curve),
        "amplitude": amplitude,
        "error": error,
        "period": grids.over_seeds(curve, "period")[0],
    }
    table = {key: np.atleast_1d(column.values) for key, column in columns.items()}
    rows: list[dict[str, Any]] = [
        {key: float(own[point]) if np.isfinite(own[point]) else None for key, own in table.items()}
        for point in points
    ]
    for row, point in zip(rows, points, strict=True) if "weight" in curve else ():
        row["run"] = _run(grids.first_run(curve.isel({rate: point} if rate else {})))
    last = rows[-1]
    return {"points": rows, "onset": last["x"] / last["ratio"] if last["ratio"] else None}


def _run(run: xr.Dataset) -> dict[str, Any]:
    weight = run.weight.isel(excerpts.ending(run, _PERIODS, _MOST_SAMPLES))
    return {
        "times": weight.time.values[[0, -1]].tolist(),
        "weights": np.rint(weight.values.T * _UNIT).astype(int).tolist(),
    }
