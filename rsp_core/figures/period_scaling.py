"""The period against memory, with the fitted power law."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, grids, onsets, style

CAPTION = """The simulated period against memory, with a fitted power law, beside the period at
onset from theory. Dividing by the paper's power of m, below, shows the branches."""


def fits(results: xr.Dataset) -> bool:
    fit = results.get("period_exponent")
    return fit is not None and fit.size == 1 and bool(fit.notnull().all())


def draw(results: xr.Dataset, further: xr.Dataset | None = None) -> Figure:
    """`further` holds onsets at other memories, which are drawn if it has the sweep's game."""
    results = results.squeeze().sortby("memory")
    theory = results
    if further is not None and (same := further.matrix == results.matrix.item()).any():
        theory = further.isel(game=same) if "game" in further.dims else further

    figure = style.new_figure(6.5, 6.4)
    law, residual = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    memory = results.memory
    period, error = grids.over_seeds(results, "period")
    fitted = results.period_prefactor * memory**results.period_exponent
    exponent, low, high = (float(results[f"period_exponent{end}"]) for end in ("", "_low", "_high"))

    label = f"fit: exponent {exponent:.3f} (95%: {low:.3f} to {high:.3f})"
    rate = "epsilon_ratio" if "epsilon_ratio" in results.coords else "epsilon_m2"
    simulated = f"simulated at {captions.describe(results, rate)}"
    for axes, power in (law, 0), (residual, 1.5):
        scale = memory**power
        axes.plot(memory, fitted / scale, color="black", linewidth=1, label=label, zorder=3)
        marks = {"fmt": "ko", "markerfacecolor": "white", "markersize": 5, "zorder": 4}
        axes.errorbar(memory, period / scale, error / scale, **marks, label=simulated)
        for (name, branch), colour in zip(onsets.branches(theory), style.COLOURS, strict=False):
            at_onset = branch.period_c / branch.memory**power
            text = f"theory at onset, {name}"
            axes.plot(branch.memory, at_onset, "o", markersize=2, color=colour, label=text)
    law.set(xscale="log", yscale="log", ylabel="period T", title="The period grows with memory")
    law.legend(loc="upper left", fontsize="small")
    residual.set(xlabel=memory.long_name, ylabel="T / $m^{3/2}$")
    captions.caption(figure, results)
    return figure
