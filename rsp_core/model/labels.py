"""The coordinates of results, the same in memory and in files."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core import __version__
from rsp_core.model.game import MOVES
from rsp_core.model.grid import Grid, Trajectories
from rsp_core.model.population import longest
from rsp_core.model.space import ABSENT, Space

type Variable = xr.Variable[Any, Any, Any]

LONG_NAMES: dict[str, str] = {
    "memory": "memory length m",
    "epsilon": "learning rate ε",
    "epsilon_m2": "scaled learning rate εm²",
    "epsilon_ratio": "learning rate relative to onset, ε/ε_c",
    "game": "game",
    "matrix": "exact payoff matrix, own move by row",
    "agents": "number of agents L",
    "mix": "population, as memory:head count",
    "population": "head count at the start",
    "rho": "weight of the latest payoff in a score, ρ",
    "kappa": "chance of a copy after a pairing, κ",
    "seed": "seed",
    "interval": "time between samples",
    "time": "time",
    "move": "move",
    "weight": "population mean weight",
    "headcount": "number of agents",
    "score": "mean score of an agent",
    "agent": "followed agent",
    "recency": "games since the move was seen",
    "strategy": "the agent's own weight",
    "remembered_move": "remembered move: 0 rock, 1 scissors, 2 paper",
    "remembered_time": "time at which the move was seen",
}


def time_dimension(grid: Grid) -> str:
    """`time` if all runs are sampled at the same times, and otherwise `sample`."""
    return "time" if len(set(zip(grid.intervals, grid.samples, strict=True))) == 1 else "sample"


def dataset(
    space: Space,
    long_names: Mapping[str, str],
    further: Mapping[str, Variable] | None = None,
    /,
    **variables: Variable,
) -> xr.Dataset:
    """The variables with the space's coordinates, any further ones, and provenance."""
    coordinates = {**_parameters(space), **(further or {})}
    for name, variable in {**coordinates, **variables}.items():
        variable.attrs["long_name"] = long_names.get(name) or LONG_NAMES[name]
    attributes: dict[str, object] = {"rsp_core_version": __version__}
    if isinstance(space, Grid):
        attributes["start"] = np.array(space.start)
    return xr.Dataset(variables, coordinates, attributes)


def _parameters(space: Space) -> dict[str, Variable]:
    coordinates: dict[str, Variable] = {}
    along = space.memory.name

    def add(name: str, along: str, values: list[object]) -> None:
        dimensions = (along,) if along in space.sizes else ()
        coordinates[name] = xr.Variable(dimensions, values if dimensions else values[0])

    for axis in space.axes:
        if axis is not ABSENT:
            labels = [getattr(value, "label", value) for value in axis.values]
            add(axis.name, axis.name, labels)
    add("matrix", "game", [game.exact for game in space.game.values])
    if isinstance(space, Grid):
        add("interval", along, list(space.intervals))
    if space.mixed:
        coordinates["memory"] = xr.Variable("memory", space.memories)
        counts = [[mix.present.get(m, 0) for m in space.memories] for mix in space.memory.values]
        population = xr.Variable(("mix", "memory"), counts)
        coordinates["population"] = population if space.memory.listed else population[0]
    if space.evolving:
        coordinates["agents"] = coordinates["population"].sum("memory")

    squared = xr.Variable(along, [longest(memory) ** 2 for memory in space.memory.values])
    squared = squared if space.memory.listed else squared[0]
    if space.rate.name == "epsilon_m2":
        coordinates["epsilon"] = (coordinates["epsilon_m2"] / squared).T
    elif space.rate is not ABSENT:
        if space.rate.name == "epsilon_ratio":
            epsilon = np.array([space.epsilons(*pair) for pair in space.pairs])
            coordinates["epsilon"] = by_pair(space, epsilon, space.rate.name)
        coordinates["epsilon_m2"] = squared * coordinates["epsilon"]
    return coordinates


def by_pair(space: Space, table: NDArray[Any], *further: str) -> Variable:
    """A variable from an array along `space.pairs` and then along further parameters or labels."""
    table = table.reshape(len(space.memory.values), len(space.game.values), *table.shape[1:])
    variable = xr.Variable((space.memory.name, "game", *further), table)
    present = [axis.name for axis in space.axes if axis.name in variable.dims]
    single = {name: 0 for name in present if name not in space.sizes}
    return variable.transpose(*present, ...).isel(single)


def layout(grid: Grid, name: str) -> tuple[tuple[str, ...], type]:
    """A trajectory's dimensions and type. Head counts are integers, unless some end in NaN."""
    dimensions = *grid.sizes, time_dimension(grid), *grid.trajectories[name]
    whole = name == "headcount" and len(set(grid.samples)) == 1
    return dimensions, np.int64 if whole else np.float64


def trajectories(grid: Grid, arrays: Trajectories) -> xr.Dataset:
    """The dataset of the arrays from `grid.blank_trajectories`."""
    variables = {}
    for name, array in arrays.items():
        dimensions, kind = layout(grid, name)
        shaped = array.reshape(*grid.sizes.values(), -1, *grid.trajectories[name].values())
        variables[name] = xr.Variable(dimensions, np.asarray(shaped, kind))
    return dataset(grid, {}, times(grid), **variables)


def moves() -> dict[str, Variable]:
    return {"move": xr.Variable("move", list(MOVES), {"long_name": LONG_NAMES["move"]})}


def times(grid: Grid) -> dict[str, Variable]:
    """The coordinates of trajectories. After the end of a shorter run, `time` is NaN."""
    steps = np.arange(max(grid.samples))
    coordinates: dict[str, Variable]
    if time_dimension(grid) == "time":
        coordinates = {"time": xr.Variable("time", steps * grid.intervals[0])}
    else:
        time = np.outer(grid.intervals, steps)
        time[steps >= np.array(grid.samples)[:, None]] = np.nan
        coordinates = {"time": xr.Variable((grid.memory.name, "sample"), time)}
    if grid.followed:
        coordinates["agent"] = xr.Variable("agent", list(grid.followed))
        coordinates["recency"] = xr.Variable("recency", np.arange(grid.memories[-1]))
    for name, variable in coordinates.items():
        variable.attrs["long_name"] = LONG_NAMES[name]
    return coordinates | moves()
