"""The figure that a user asks for: curves, maps, trajectories or orbits of a selection."""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsp_core.analysis.repeats import average
from rsp_core.figures import captions, curves, grids, maps, orbits, style, trajectories
from rsp_core.model.game import MOVES
from rsp_core.query.selection import Request, present, require, select, with_repeats
from rsp_core.query.texts import digits_for, printed

_MOST_PANELS = 12
_MOST_LINES = 40
_MOST_POINTS = 10_000_000


class View(NamedTuple):
    """The options of `rsp plot`."""

    x: str | None = None
    y: str | None = None
    orbit: bool = False
    mean: str | None = None
    log: str | None = None


def draw(results: xr.Dataset, request: Request, view: View) -> Figure:
    """All that is selected is drawn. If that is too much, the error says what to select."""
    if len(request.variables) != 1:
        raise ValueError(f"name one variable to draw: {', '.join(map(str, results))}")
    (name,) = request.variables
    if name in results.coords:
        raise ValueError(f"{name} is a coordinate; draw one of {', '.join(map(str, results))}")
    if grids.is_label(results[name]) and results[name].dtype != bool:
        raise ValueError(f"{name} is text, so it cannot be drawn; see it with `rsp query`")
    for axis in filter(None, (view.x, view.y)):
        require("coordinate", axis, [*results.coords, *set(results.dims) - {"sample"}])
        if not results[axis].dims or not set(results[axis].dims) <= set(results[name].dims):
            raise ValueError(f"{name} does not vary along {axis}, but {_dimensions(results[name])}")
    results = _along_time(select(results, request.conditions))
    if view.mean not in (None, "seed"):
        raise ValueError(f"a figure's mean is over seed, not {view.mean!r}")
    if view.mean:
        results = with_repeats(results, [name], view.mean)

    in_time = "time" in results[name].coords and results.time.size > 1
    if view.orbit:
        _refuse(view, "an orbit", "x", "y", "mean", "log")
        figure, note = _orbits(results, name)
    elif view.y:
        _refuse(view, "a map", "log")
        figure, note = _maps(results, name, view.x, view.y)
    elif in_time and view.x in (None, "time"):
        figure, note = _trajectories(results, name, view.mean)
    else:
        figure, note = _curves(results, name, view.x)
    for axes in figure.axes:
        _take_logarithms(axes, view.log or "")
    captions.footnote(
        figure, f"{captions.fixed_parameters(results, results[name].dims)}\n{note}".strip()
    )
    return figure


def _along_time(results: xr.Dataset) -> xr.Dataset:
    """With one memory left, all runs share their times."""
    if "sample" not in results.dims or results.time.size > results.sizes["sample"]:
        return results
    time = results.time.values.ravel()
    results = results.assign_coords(time=("sample", time, results.time.attrs))
    return results.isel(sample=np.isfinite(time)).swap_dims(sample="time")


def _curves(results: xr.Dataset, name: str, x: str | None) -> tuple[Figure, str]:
    measure = results[name]
    if not measure.dims:
        raise ValueError(f"{name} is a single number; see it with `rsp query`")
    x = x or curves.longest(measure)
    lines = _count(results, curves.others(measure, x), _MOST_LINES, "curves")
    results = _masked(results, name)
    figure = style.new_figure(8, 4.8)
    _legend(figure, curves.draw(figure.subplots(), results, name, x, style.colours(lines)))
    seeds = 1 if x == "seed" else measure.sizes.get("seed", 1)
    bars = captions.bars(seeds) if seeds > 1 or f"{name}_error" in results else ""
    return figure, f"{bars} {_gaps(results, name, seeds)}".strip()


def _maps(results: xr.Dataset, name: str, x: str | None, y: str) -> tuple[Figure, str]:
    measure = results[name]
    if y in measure.dims and measure.ndim > 1:
        x = x or curves.longest(measure.isel({y: 0}, drop=True))
    if x == y or not {x, y} <= set(measure.dims):
        raise ValueError(
            f"a map takes two dimensions as --x and --y; {name} {_dimensions(measure)}"
        )
    results = _masked(results, name)
    others = [each for each in measure.dims if each not in (x, y, "seed")]
    figure, panels = _panels(results, others, columns=3, width=4.5, height=3.6)
    maps.draw(figure, panels, name, str(x), y)
    seeds = 1 if "seed" in (x, y) else measure.sizes.get("seed", 1)
    means = f"Means over {seeds:,} seeds." if seeds > 1 else ""
    return figure, f"{means} {_gaps(results, name, seeds)} Grey: no value.".strip()


def _trajectories(results: xr.Dataset, name: str, mean: str | None) -> tuple[Figure, str]:
    dimensions = results[name].dims
    split = dimensions.index(results.time.dims[-1])
    _count(results, dimensions[split + 1 :], _MOST_LINES, "lines in a panel")
    runs = [each for each in dimensions[:split] if each != mean]
    figure, panels = _panels(results, runs, columns=1, width=8, height=2.2)
    for axes, run in panels:
        if mean:
            values, errors, _ = average(run[name], mean)
            trajectories.draw(axes, values.assign_attrs(run[name].attrs), errors)
        else:
            trajectories.draw(axes, run[name])
    _legend(figure, panels[0][0].get_legend_handles_labels()[0])
    if not mean:
        return figure, ""
    return (
        figure,
        f"Bands: one standard error, over those of {results.seed.size:,} seeds with a value.",
    )


def _orbits(results: xr.Dataset, name: str) -> tuple[Figure, str]:
    if results[name].sizes.get("move") != len(MOVES) or "time" not in results[name].coords:
        raise ValueError("an orbit is drawn from `weight`, with all three moves over time")
    if name != "weight":
        results = results.drop_vars("theory_weight", errors="ignore").assign(weight=results[name])
    runs = [each for each in results.weight.dims if each not in (results.time.dims[-1], "move")]
    figure, panels = _panels(results, runs, columns=3, width=3.6, height=3.4)
    for axes, run in panels:
        orbits.draw_orbit(axes, run.isel({run.time.dims[0]: run.time.notnull().values}))
    _legend(figure, panels[0][0].get_legend_handles_labels()[0])
    return figure, ""


def _masked(results: xr.Dataset, name: str) -> xr.Dataset:
    """With the variable in memory, and NaN at points that were not selected."""
    measure = results[name]
    _count(results, measure.dims, _MOST_POINTS, "values")
    values = np.where(present(results, measure.dims), measure, np.nan)
    return results.assign({name: measure.variable.copy(data=values)})


def _panels(
    results: xr.Dataset, dimensions: list[Hashable], columns: int, width: float, height: float
) -> tuple[Figure, list[tuple[Axes, xr.Dataset]]]:
    _count(results, dimensions, _MOST_PANELS, "panels")
    parts = list(captions.labelled(results, dimensions))
    rows = math.ceil(len(parts) / columns)
    columns = math.ceil(len(parts) / rows)
    figure = style.new_figure(max(6.5, 1 + width * columns), 1.2 + height * rows)
    panels = []
    for place, (part, title) in enumerate(parts, 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.set_title(title, fontsize="small")
        panels.append((axes, part))
    return figure, panels


def _count(results: xr.Dataset, dimensions: Iterable[Hashable], most: int, things: str) -> int:
    sizes = {name: results.sizes[name] for name in dimensions if results.sizes[name] > 1}
    if (count := math.prod(sizes.values())) > most:
        factors = " × ".join(f"{size:,} ({name})" for name, size in sizes.items())
        name = "seed" if "seed" in sizes else max(sizes, key=sizes.__getitem__)
        along = results["time" if name == "sample" else name]
        example = printed(along.values.flat[0].item(), digits_for(along))
        raise ValueError(
            f"{factors} makes {count:,} {things}; the limit is {most:,}. Select fewer, as with "
            f"{along.name}={example}"
        )
    return count


def _gaps(results: xr.Dataset, name: str, seeds: int) -> str:
    kept = present(results, results[name].dims)
    if not (missing := np.count_nonzero(results[name].isnull().values & kept)):
        return ""
    rule = " A point needs a value from half of the seeds." if seeds > 1 else ""
    return f"NaN in {missing:,} of {np.count_nonzero(kept):,} values.{rule}"


def _legend(figure: Figure, handles: list[Artist]) -> None:
    if handles:
        placing = {"loc": "outside right upper", "ncols": math.ceil(len(handles) / 20)}
        figure.legend(handles=handles, fontsize="small", **placing)  # type: ignore[call-overload]


def _take_logarithms(axes: Axes, which: str) -> None:
    for axis in which:
        points = (bars.lines[0] for bars in axes.containers) if axes.containers else axes.lines  # type: ignore[attr-defined]
        if any((np.asarray(line.get_data()["xy".index(axis)]) <= 0).any() for line in points):
            raise ValueError(f"--log {axis} would hide values of 0 or less; select the others")
        axes.set(**{f"{axis}scale": "log"})


def _refuse(view: View, kind: str, *options: str) -> None:
    for option in options:
        if getattr(view, option):
            raise ValueError(f"--{option} does not apply to {kind}")


def _dimensions(variable: xr.DataArray) -> str:
    return f"has the dimensions ({', '.join(map(str, variable.dims))})"
