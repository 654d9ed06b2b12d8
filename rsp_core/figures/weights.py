"""Figures 2 and 3 of Burridge (2015): the three weights, under the delay equations."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, excerpts, grids, style

CAPTION = """The population's mean weight on each move, at the start of one run and at its end. Each
row draws one form of the delay equations over that run. As printed (top) they count ties for paper,
which alters the period. A finite population also drifts out of phase with either."""
_PERIODS = 8
_FORMS = {"paper": "Equations 28 and 29", "agents": "The equations in which a tie changes nothing"}


def fits(results: xr.Dataset) -> bool:
    return "theory_weight" in results and grids.varied(results) <= {"seed"}


def draw(results: xr.Dataset) -> Figure:
    run = grids.first_run(results)
    figure = style.new_figure(8, 6.6)
    panels = figure.subplots(2, 2, sharex="col", sharey=True, width_ratios=[3, 1])
    stretches = excerpts.opening(run, _PERIODS), excerpts.ending(run, _PERIODS / 3)
    for row, (form, title) in zip(panels, _FORMS.items(), strict=True):
        for axes, stretch in zip(row, stretches, strict=True):
            part = run.isel(stretch).sel(form=form)
            for move, colour in style.MOVE_COLOURS.items():
                axes.plot(part.time, part.weight.sel(move=move), color=colour, label=move)
            theory = axes.plot(part.time, part.theory_weight, "k--", linewidth=0.8)
            theory[0].set_label("delay equations")
            axes.margins(x=0)
        row[0].set_title(title, loc="left", fontsize="medium")
        row[0].set_ylabel(run.weight.long_name)
    for axes in panels[1]:
        axes.set_xlabel("time")
    panels[1, 1].locator_params("x", nbins=2)
    captions.heading(figure, panels[0, 0], f"The three weights at {captions.learning_rate(run)}")
    captions.footnote(figure, captions.fixed_parameters(run))
    return figure
