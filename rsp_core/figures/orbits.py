"""Orbits on the triangle of strategies, below and above onset."""

from itertools import product

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsp_core.figures import captions, excerpts, grids, style, triangle

CAPTION = """The population's mean strategy. Below onset it spirals into the fixed point, and stays
there but for noise. Above onset it settles on a closed orbit, which grows with the learning rate.
The paper has no such figure."""
_OPENING, _ENDING = 12, 5  # In periods.
_MOST = 4


def fits(results: xr.Dataset) -> bool:
    varied = grids.varied(results) - {"seed"}
    return (
        "weight" in results
        and varied - {"game"} in [{rate} for rate in grids.RATES]
        and all(results.sizes[name] <= _MOST for name in varied)
    )


def draw(results: xr.Dataset) -> Figure:
    (rate,) = grids.varied(results) - {"seed", "game"}
    results = results.sortby(rate)
    rates, games = results.sizes[rate], results.game.size
    figure = style.new_figure(max(7, 3 * rates), 1 + 2.9 * games)
    panels = figure.subplots(games, rates, squeeze=False)
    for row, column in product(range(games), range(rates)):
        run = results.isel({"game": row, rate: column}, missing_dims="ignore")
        run, axes = grids.first_run(run), panels[row, column]
        draw_orbit(axes, run)
        axes.set_title(
            f"{captions.describe(run, 'game')};  {captions.learning_rate(run)}", size="small"
        )
    captions.heading(figure, panels[0, 0], "Orbits on the triangle of strategies")
    captions.footnote(
        figure, captions.fixed_parameters(results.isel(seed=0, missing_dims="ignore"))
    )
    return figure


def draw_orbit(axes: Axes, run: xr.Dataset) -> None:
    first, last = run.isel(excerpts.opening(run, _OPENING)), run.isel(excerpts.ending(run, _ENDING))
    triangle.frame(axes)
    axes.plot(*triangle.place(first.weight[:1]), "o", color="0.4", markersize=4, label="start")
    axes.plot(*triangle.place(first.weight), color="0.6", linewidth=0.7, label="first cycles")
    axes.plot(*triangle.place(last.weight), color=style.COLOURS[0], label="last cycles")
    if "theory_weight" in run and "agents" in run.form:
        theory = triangle.place(last.theory_weight.sel(form="agents"))
        axes.plot(*theory, color=style.COLOURS[1], linewidth=0.7, label="delay equations")
