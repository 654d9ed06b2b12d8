"""The figures of matching pennies. Each is of one condition, so none holds users' text."""

from collections.abc import Iterator

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch
from matplotlib.ticker import MaxNLocator

from rsp_core.figures.style import COLOURS, new_figure
from rsp_core.pennies.defaults import ALPHA
from rsp_core.pennies.statistics import STATISTICS
from rsp_core.pennies.tables import CRITERIA

_GROUP, _FINDING, _PLAYER, _CHANCE = COLOURS[0], "#D55E00", "#88AACC", "0.85"
_MOST_LINES = 60
_BAND = 1.96  # Standard deviations that hold 95% of chance.
_LABELS = {
    "fluctuation": ("boxcar length", "s.d. of p, over chance's"),
    "autocorrelation": ("lag", "autocorrelation"),
    "income": ("trials from a switch", "share of wins"),
    "variation": ("trials from a win", "choice variation"),
    "kernel": ("trials later", "change in p per unit of credit"),
    "rotation": ("boxcar length", "radians a trial"),
}
_SHARES = {"bias": "share of 1s", "wsls": "WSLS share", "balanced_wsls": "WSLS share at p = ½"}
_ORDER = [each.name for each in STATISTICS if each.name in _LABELS | _SHARES]
# The point of a curve that has a test of its own.
_TESTED = {"income": ("income_before_switch", -1), "variation": ("variation_after_win", 1)}

type Drawn = Iterator[tuple[str, Figure]]


def analysis_figures(results: xr.Dataset) -> Drawn:
    """By statistic, wherever the sequences are long enough to give it."""
    results = results.isel(player=results["trials"].to_numpy() > 0)
    for name in _ORDER:
        if name in results and results[f"group_{name}"].sel(quantity="observed").notnull().any():
            figure = new_figure(4.2, 2.9)
            (_curve if name in _LABELS else _players)(figure.subplots(), results, name)
            yield name, figure


def _curve(axes: Axes, results: xr.Dataset, name: str) -> None:
    group = results[f"group_{name}"].copy()
    x = group[group.dims[0]].to_numpy()
    if name in _TESTED:
        test, offset = _TESTED[name]
        group.loc[offset] = results[f"group_{test}"]
    players = results[name].isel(player=slice(_MOST_LINES))
    own = players.sel(quantity="observed").to_numpy()
    observed, chance, spread, *_, corrected = group.to_numpy().T
    if name == "fluctuation":
        own = own / players.sel(quantity="chance").where(lambda sd: sd > 0).to_numpy()
        observed, chance, spread = np.array([observed, chance, spread]) / np.where(
            chance, chance, np.nan
        )
    axes.plot(x, own.T, color=_PLAYER, linewidth=0.6, alpha=0.6, marker=".", markersize=1.5)
    band = chance - _BAND * spread, chance + _BAND * spread
    axes.fill_between(x, *band, color="0.55", alpha=0.55, linewidth=0, zorder=2)
    axes.vlines(x, *band, color="0.55", zorder=2)
    axes.plot(x, observed, color=_GROUP, marker="o", markersize=3.5, zorder=3)
    found = corrected <= ALPHA
    axes.plot(x[found], observed[found], "D", color=_FINDING, markersize=5, zorder=4)
    # A player with a handful of trials would otherwise set the scale.
    shown = np.r_[own.ravel(), observed]
    if np.isfinite(shown).any():
        shown = np.r_[np.nanpercentile(shown, [1, 99]), observed, *band]
        low, high = np.nanmin(shown), np.nanmax(shown)
        margin = 0.08 * (high - low or 1)
        axes.set_ylim(low - margin, high + margin)
    if "length" in group.dims:
        axes.set_xscale("log")
        lengths = x[np.isfinite(observed)]
        axes.set_xticks(lengths, list(map(str, lengths)))
        axes.minorticks_off()
    else:
        axes.xaxis.set_major_locator(MaxNLocator(11, integer=True))
    axes.set(xlabel=_LABELS[name][0], ylabel=_LABELS[name][1])


def _players(axes: Axes, results: xr.Dataset, name: str) -> None:
    observed, chance, spread, *_, corrected = results[name].to_numpy().T
    if name == "bias":
        trials = results["trials"].to_numpy()
        observed = results["ones"].to_numpy() / trials
        chance, spread = np.full(len(trials), 0.5), 0.5 / np.sqrt(trials)
    order = np.argsort(observed)[: np.count_nonzero(np.isfinite(observed))]
    x, found = np.arange(1, len(order) + 1), corrected[order] <= ALPHA
    observed, chance, spread = observed[order], chance[order], spread[order]
    edges = np.arange(len(x) + 1) + 0.5
    low, high = np.nan_to_num([chance - _BAND * spread, chance + _BAND * spread]).clip(0, 1)
    # Not `stairs`, which finds its limits in a Python loop over the steps.
    band = StepPatch(high, edges, baseline=low, color=_CHANCE, linewidth=0)
    axes.add_artist(band)
    axes.update_datalim(band.get_path().vertices)
    axes.plot(x[~found], observed[~found], "o", color=_GROUP, markersize=3.5)
    axes.plot(x[found], observed[found], "D", color=_FINDING, markersize=4)
    axes.use_sticky_edges = False
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="players, by rank", ylabel=_SHARES[name])


def fit_figures(fits: xr.Dataset) -> Drawn:
    fits = fits.isel(player=fits["trials"].to_numpy() > 0)
    models = fits["model"].to_numpy().tolist()
    for name, sign in CRITERIA.items():
        if len(models) > 1 and fits[name].notnull().any():
            yield name, _comparison(sign * fits[name], models, name)
    for model in models:
        yield (
            model,
            _estimates(fits.sel(model=model).dropna("parameter", how="all", subset=["estimate"])),
        )


def _comparison(loss: xr.DataArray, models: list[str], name: str) -> Figure:
    behind = (loss - loss.min("model")).to_numpy()
    figure = new_figure(4.2, 2.9)
    axes = figure.subplots()
    rows = np.arange(len(models))
    spread = np.linspace(-0.25, 0.25, len(behind) + 2)[1:-1, None]
    axes.plot(behind, rows + spread, ".", color=_PLAYER, markersize=3)
    axes.plot(np.median(behind, axis=0), rows, "|", color=_GROUP, markersize=12, mew=2)
    axes.set_xscale("asinh", linear_width=3)
    ticks = [0, 3, *(10**power for power in range(1, 8) if 10**power <= behind.max())]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    axes.set_yticks(rows, models)
    label = "held-out log-likelihood" if name == "held_out" else name.upper()
    axes.set(xlabel=f"{label}: gap to the best", ylim=(len(models) - 0.5, -0.5))
    return figure


def _estimates(fits: xr.Dataset) -> Figure:
    names = fits["parameter"].to_numpy().tolist()
    figure = new_figure(4.2, 2.9)
    panels = figure.subplots(len(names), squeeze=False, sharex=True)[:, 0]
    x = np.arange(1, fits.sizes["player"] + 1)
    for axes, name in zip(panels, names, strict=True):
        one = fits.sel(parameter=name).sortby("estimate")
        axes.vlines(x, one["low"], one["high"], color=_PLAYER, linewidth=1)
        axes.plot(x, one["estimate"], "o", color=_GROUP, markersize=2.5)
        axes.set_ylabel(name)
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    panels[-1].set_xlabel("players, ranked anew in each panel")
    figure.align_ylabels()
    return figure
