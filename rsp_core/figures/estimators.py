"""Figures 5 and 6 of Burridge (2015): the distributions of the two estimators."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, style

CAPTION = """Two estimates of the last chance of a hit, p₁, from sequences in which that chance
drifts evenly from p₀. Logistic regression follows the drift, and pays for it in variance. Where the
likelihood has no maximum, the estimate is its limit: 0 or 1."""
_UNSEEN = 1e-4  # The share of each tail that may lie outside the axes.


def draw(results: xr.Dataset) -> Figure:
    memory = results.memory.item()
    edges = (np.arange(memory + 2) - 0.5) / memory
    figure = style.new_figure(6.5, 4.4)
    axes = figure.subplots()
    for estimator, look in style.ESTIMATOR_LOOKS.items():
        own = results.sel(estimator=estimator)
        label = f"{estimator}: mean {own.mean_estimate.item():.3f}, RMSE {own.rmse.item():.3f}"
        density, colour = memory * own.probability, look["color"]
        axes.stairs(density, edges, color=colour, linewidth=1.4, label=label)
        axes.stairs(density, edges, color=colour, alpha=0.2, fill=True)
    axes.axvline(results.p1.item(), **style.PAPER_LINE, label="the true p₁")
    total = results.probability.mean("estimator").values.cumsum()
    low, high = total.searchsorted([_UNSEEN, 1 - _UNSEEN])
    axes.set_xlim(min(edges[low], results.p1.item()), max(edges[high + 1], results.p1.item()))
    axes.set(xlabel="estimate of p₁", ylabel="probability density")
    axes.set_title(f"Two estimators from {memory:,} observations")
    axes.margins(y=0.2)
    axes.legend(fontsize="small")
    captions.footnote(
        figure,
        f"p₀ = {results.p0.item():g}, p₁ = {results.p1.item():g}, seed {results.seed.item()}. "
        f"{results.sequences.item():,} sequences, of which {results.no_maximum.item():,} have no "
        "maximum of the likelihood.",
    )
    return figure
