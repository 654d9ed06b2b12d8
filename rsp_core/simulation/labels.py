"""The coordinates of a grid of runs, the same in memory and in results files."""

import numpy as np
import xarray as xr

from rsp_core import __version__
from rsp_core.model.game import MOVES
from rsp_core.model.grid import Grid

LONG_NAMES = {
    "memory": "memory length m",
    "epsilon": "learning rate ε",
    "epsilon_m2": "scaled learning rate εm²",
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


def parameters(grid: Grid) -> xr.Dataset:
    """A dataset with the grid's coordinates and provenance, and no variables yet."""
    labels = xr.Dataset(attrs={"rsp_core_version": __version__, "start": np.array(grid.start)})

    def add(name: str, along: str, values: list[object]) -> None:
        labels.coords[name] = (along, values) if along in grid.sizes else values[0]

    for axis in grid.axes:
        is_game = axis is grid.game
        add(axis.name, axis.name, [value.label if is_game else value for value in axis.values])
    add("matrix", "game", [game.exact for game in grid.game.values])
    add("interval", "memory", list(grid.intervals))
    squared = labels.memory.variable**2
    if grid.rate.name == "epsilon":
        labels.coords["epsilon_m2"] = squared * labels.epsilon.variable
    else:
        labels.coords["epsilon"] = (labels.epsilon_m2.variable / squared).T
    return _named(labels)


def with_times(labels: xr.Dataset, grid: Grid) -> xr.Dataset:
    """Add the coordinates of trajectories. After the end of a shorter run, `time` is NaN."""
    steps = np.arange(max(grid.samples))
    if time_dimension(grid) == "time":
        labels = labels.assign_coords(time=steps * grid.intervals[0])
    else:
        times = np.outer(grid.intervals, steps)
        times[steps >= np.array(grid.samples)[:, None]] = np.nan
        labels = labels.assign_coords(time=(("memory", "sample"), times))
    return _named(labels.assign_coords(move=list(MOVES)))


def _named(labels: xr.Dataset) -> xr.Dataset:
    for name, coordinate in labels.coords.items():
        coordinate.attrs["long_name"] = LONG_NAMES[str(name)]
    return labels
