"""Figure 10 of Burridge (2015): amplitude against εm², for two memories and three games."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, grids, style, theory_curves
from rsp_core.model.scales import ONSET_EPSILON_M2

CAPTION = """The settled amplitude against εm², for each memory and game. Below onset it is noise,
which grows as onset nears. Above onset it is a limit cycle. The vertical line is the paper's limit
for the symmetric game."""
_MARKERS = "os^Dv"


def fits(results: xr.Dataset) -> bool:
    return (
        set(results.amplitude.dims) - {"seed"} == {"memory", "epsilon_m2", "game"}
        and results.sizes["memory"] <= 2
        and results.sizes["game"] <= len(_MARKERS)
    )


def draw(results: xr.Dataset) -> Figure:
    figure = style.new_figure(7.5, 5.8)
    axes = figure.subplots()
    results = results.sortby("epsilon_m2")
    with_theory = "theory_amplitude" in results
    for game, marker, colour in zip(results.game.values, _MARKERS, style.COLOURS, strict=False):
        for memory in sorted(results.memory.values):
            curve = results.sel(game=game, memory=memory)
            if with_theory:
                theory_curves.draw(axes, curve, "epsilon_m2", "amplitude", colour)
            axes.errorbar(
                curve.epsilon_m2,
                *grids.over_seeds(curve, "amplitude"),
                marker=marker,
                markersize=4,
                markerfacecolor=colour if memory == results.memory.max() else "white",
                color=colour,
                linestyle="none" if with_theory else "-",
                linewidth=0.6,
                elinewidth=0.7,
                label=f"{captions.describe(curve, 'game')};  {captions.describe(curve, 'memory')}",
            )
    handles = axes.get_legend_handles_labels()[0]
    handles += theory_curves.legend_entries() if with_theory else []
    handles.append(axes.axvline(ONSET_EPSILON_M2, **style.PAPER_LINE, label="εm² = 32π/27"))
    axes.set(xlabel="εm²", ylabel=results.amplitude.long_name, title="The onset of limit cycles")
    axes.set_ylim(bottom=0)
    axes.legend(handles=handles, loc="upper left", fontsize="small", framealpha=1)
    captions.caption(figure, results)
    return figure
