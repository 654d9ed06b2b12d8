"""The long memory's advantage in fixed mixes, which ends once it is common enough for cycles."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, grids, style, two_memories

CAPTION = """In fixed mixes, what the long memory earns beyond the short one, and the amplitude of
the population's cycle. The line marks the share at which theory puts the onset."""


def fits(results: xr.Dataset) -> bool:
    return (
        two_memories.varies_only(results, "mix", "seed")
        and results.kappa.item() == 0
        and len(set(results.epsilon.values.flat)) == 1
    )


def draw(results: xr.Dataset) -> Figure:
    results = results.squeeze()
    results = results.assign_coords(
        share=results.population[:, -1].variable / results.agents.variable
    )
    results = results.sortby("share")
    short, long = (results.isel(memory=end) for end in (0, -1))
    results["advantage"] = long.mean_score.variable - short.mean_score.variable
    longer, shorter = (captions.describe(memory, "memory") for memory in (long, short))

    figure = style.new_figure(7, 6.4)
    advantage, amplitude = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    for axes, name in (advantage, "advantage"), (amplitude, "amplitude"):
        axes.errorbar(results.share, *grids.over_seeds(results, name), **style.POINTS)
        two_memories.mark_critical_share(axes.axvline, results.isel(mix=0))
    advantage.axhline(0, color="black", linewidth=0.6)
    advantage.set(
        ylabel=f"mean payoff of {longer},\nless that of {shorter}",
        title="Cycles end the long memory's advantage",
    )
    if advantage.get_legend_handles_labels()[0]:
        advantage.legend(fontsize="small")
    amplitude.set(xlabel=f"share of {longer}", ylabel="amplitude")
    amplitude.set_ylim(bottom=0)
    captions.caption(figure, results)
    return figure
