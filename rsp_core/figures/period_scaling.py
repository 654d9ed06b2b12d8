"""The period against memory, with the fitted power law."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import style


def fits(results: xr.Dataset) -> bool:
    fit = results.get("period_exponent")
    return fit is not None and fit.size == 1 and bool(fit.notnull().all())


def draw(results: xr.Dataset) -> Figure:
    results = results.squeeze().sortby("memory")
    figure = style.new_figure(6, 5.6)
    law, residual = figure.subplots(2, sharex=True, height_ratios=[3, 1.3])
    memory = results.memory
    period, error = style.over_seeds(results, "period")
    fitted = results.period_prefactor * memory**results.period_exponent
    exponent, low, high = (float(results[f"period_exponent{end}"]) for end in ("", "_low", "_high"))

    label = f"fit: exponent {exponent:.3f} (95%: {low:.3f} to {high:.3f})"
    for axes, scale in (law, 1), (residual, memory**1.5):
        axes.plot(memory, fitted / scale, color=style.COLOURS[1], linewidth=1, label=label)
        axes.errorbar(
            memory,
            period / scale,
            error / scale,
            fmt="o",
            markersize=4,
            capsize=2,
            label="simulated",
        )
    law.set(xscale="log", yscale="log", ylabel="period T", title="The period grows with memory")
    law.legend(loc="upper left")
    residual.set(xlabel=memory.long_name, ylabel="T / $m^{3/2}$")
    if memory.size <= 10:
        residual.set_xticks(memory.values, map(str, memory.values))
        residual.set_xticks([], minor=True)
    style.caption(figure, results)
    return figure
