"""The coordinates of results, the same in memory and in files."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core import __version__
from rsp_core.model.game import MOVES
from rsp_core.model.grid import Grid
from rsp_core.model.space import ABSENT, Space

LONG_NAMES = {
    "memory": "memory length m",
    "epsilon": "learning rate ε",
    "epsilon_m2": "scaled learning rate εm²",
    "epsilon_ratio": "learning rate relative to onset, ε/ε_c",
    "game": "game",
    "matrix": "exact payoff matrix, own move by row",
    "agents": "number of agents L",
    "seed": "seed",
    "interval": "time between samples",
    "time": "time",
    "move": "move",
    "weight": "population mean weight",
}


def time_dimension(grid: Grid) -> str:
    """`time` if all runs are sampled at the same times, and otherwise `sample`."""
    return "time" if len(set(zip(grid.intervals, grid.samples, strict=True))) == 1 else "sample"


def dataset(
    space: Space,
    long_names: Mapping[str, str],
    further: Mapping[str, xr.Variable] | None = None,
    /,
    **variables: xr.Variable,
) -> xr.Dataset:
    """The variables with the space's coordinates, any further ones, and provenance."""
    coordinates = {**_parameters(space), **(further or {})}
    for name, variable in {**coordinates, **variables}.items():
        variable.attrs["long_name"] = long_names.get(name) or LONG_NAMES[name]
    attributes: dict[str, object] = {"rsp_core_version": __version__}
    if isinstance(space, Grid):
        attributes["start"] = np.array(space.start)
    return xr.Dataset(variables, coordinates, attributes)


def _parameters(space: Space) -> dict[str, xr.Variable]:
    coordinates = {}

    def add(name: str, along: str, values: list[object]) -> None:
        dimensions = (along,) if along in space.sizes else ()
        coordinates[name] = xr.Variable(dimensions, values if dimensions else values[0])

    for axis in space.axes:
        if axis is not ABSENT:
            labels = [getattr(value, "label", value) for value in axis.values]
            add(axis.name, axis.name, labels)
    add("matrix", "game", [game.exact for game in space.game.values])
    if isinstance(space, Grid):
        add("interval", "memory", list(space.intervals))

    squared = coordinates["memory"] ** 2
    if space.rate.name == "epsilon_m2":
        coordinates["epsilon"] = (coordinates["epsilon_m2"] / squared).T
    elif space.rate is not ABSENT:
        if space.rate.name == "epsilon_ratio":
            epsilon = np.array([space.epsilons(*pair) for pair in space.pairs])
            coordinates["epsilon"] = by_pair(space, epsilon, space.rate.name)
        coordinates["epsilon_m2"] = squared * coordinates["epsilon"]
    return coordinates


def by_pair(space: Space, table: NDArray[Any], *further: str) -> xr.Variable:
    """A variable from an array along `space.pairs` and then along further parameters or labels."""
    table = table.reshape(len(space.memory.values), len(space.game.values), *table.shape[1:])
    variable = xr.Variable(("memory", "game", *further), table)
    present = [axis.name for axis in space.axes if axis.name in variable.dims]
    single = {name: 0 for name in present if name not in space.sizes}
    return variable.transpose(*present, ...).isel(single)


def trajectories(grid: Grid, weights: NDArray[np.float64]) -> xr.Dataset:
    """The dataset of an array from `grid.blank_weights`."""
    weight = xr.Variable(
        (*grid.sizes, time_dimension(grid), "move"),
        weights.reshape(*grid.sizes.values(), *weights.shape[1:]),
    )
    return dataset(grid, {}, times(grid), weight=weight)


def moves() -> dict[str, xr.Variable]:
    return {"move": xr.Variable("move", list(MOVES), {"long_name": LONG_NAMES["move"]})}


def times(grid: Grid) -> dict[str, xr.Variable]:
    """The coordinates of trajectories. After the end of a shorter run, `time` is NaN."""
    steps, named = np.arange(max(grid.samples)), {"long_name": LONG_NAMES["time"]}
    if time_dimension(grid) == "time":
        return {"time": xr.Variable("time", steps * grid.intervals[0], named), **moves()}
    time = np.outer(grid.intervals, steps)
    time[steps >= np.array(grid.samples)[:, None]] = np.nan
    return {"time": xr.Variable(("memory", "sample"), time, named), **moves()}
