"""Figure 4 of Burridge (2015): what one agent can infer from its memory."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, excerpts, grids, style

CAPTION = """One agent of a simulated population estimates the present weight from the moves that it
remembers: by logistic regression on their times, and by counting them. Regression scatters more.
Counting lags by half a memory."""
_PERIODS = 4
_MOST_SAMPLES = 150


def fits(results: xr.Dataset) -> bool:
    return "estimate" in results and grids.varied(results) <= {"seed"}


def draw(results: xr.Dataset) -> Figure:
    run = grids.first_run(results).isel(agent=0)
    run = run.isel(excerpts.ending(run, _PERIODS, _MOST_SAMPLES))
    move = run.estimate.move_estimated
    figure = style.new_figure(8, 4.4)
    axes = figure.subplots()
    truth, colour = run.weight.sel(move=move), style.MOVE_COLOURS[move]
    axes.plot(run.time, truth, color=colour, linewidth=1.8, label="the population's weight")
    for estimator, look in style.ESTIMATOR_LOOKS.items():
        axes.plot(run.time, run.estimate.sel(estimator=estimator), **look, label=estimator)
    axes.set(xlabel="time", ylabel=f"weight on {move}", title="One agent's estimates")
    axes.margins(x=0.01, y=0.12)
    axes.legend(ncols=3, loc="upper left", fontsize="small")
    captions.footnote(figure, f"Agent {run.agent.item()}. {captions.fixed_parameters(run)}")
    return figure
