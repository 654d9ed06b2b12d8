"""What all figures share."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsp_core.model.game import MOVES

# From the palettes of Okabe and Ito and of Paul Tol, which stay distinct under colour blindness.
# The colours of the moves mean nothing else.
MOVE_COLOURS = dict(zip(MOVES, ("#0072B2", "#D55E00", "#009E73"), strict=True))
COLOURS = ("#332288", "#E69F00", "#CC6677", "#88CCEE", "#000000", "#DDCC77", "#882255", "#BBBBBB")
SETTINGS: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.edgecolor": "none",
    "pdf.fonttype": 42,  # Journals refuse the default, Type 3.
    "savefig.dpi": 200,
}
ESTIMATOR_LOOKS: dict[str, dict[str, Any]] = {
    "logistic": {"color": COLOURS[1], "marker": "o", "markerfacecolor": "none", "ms": 4, "lw": 0},
    "counting": {"color": "black", "marker": "o", "ms": 2.5, "lw": 0},
}
RATES = "epsilon", "epsilon_m2", "epsilon_ratio"
PAPER_LINE: dict[str, Any] = {"color": "0.4", "linestyle": ":", "linewidth": 1.2}
POINTS: dict[str, Any] = {"marker": "o", "markersize": 3, "linewidth": 0.8, "color": COLOURS[0]}


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def varied(results: xr.Dataset) -> set[str]:
    """The parameters of which a sweep has several values."""
    return {str(name) for name, size in results.amplitude.sizes.items() if size > 1}


def first_run(results: xr.Dataset) -> xr.Dataset:
    return results.isel(dict.fromkeys(results.amplitude.dims, 0))


def literal(text: object) -> str:
    """Users' text, kept from being typeset as mathematics."""
    return str(text).replace("$", r"\$")


def abridged(mix: str) -> str:
    """A population's label, without the middle of a long one."""
    first, *middle = mix.split(",")
    return mix if len(middle) < 4 else f"{first},…,{middle[-1]}"


def over_seeds(results: xr.Dataset, name: str) -> tuple[xr.DataArray, xr.DataArray]:
    """A measure's mean over seeds and its standard error, or a lone run's own error.

    NaN where most seeds have no value, since the few that do are not typical.
    """
    value = results[name]
    own = results.get(f"{name}_error", value * np.nan)
    if "seed" not in value.dims:
        return value, own
    value = value.where(2 * value.count("seed") >= value.sizes["seed"])
    mean, error = mean_and_error(value)
    return mean, error.fillna(own.where(value.notnull()).mean("seed"))


def mean_and_error(value: xr.DataArray) -> tuple[xr.DataArray, xr.DataArray]:
    """Over the seeds that have a value."""
    mean, count = value.mean("seed"), value.count("seed")
    variance = ((value - mean) ** 2).sum("seed") / (count * (count - 1)).where(count > 1)
    return mean, variance**0.5


def caption(figure: Figure, results: xr.Dataset, *, averaged: bool = True, note: str = "") -> None:
    """State the fixed parameters, and what the error bars and gaps mean."""
    seeds = results.sizes.get("seed", 1)
    notes = f"Bars: one standard error{f' over {seeds:,} seeds' if averaged and seeds > 1 else ''}."
    if unsettled := np.count_nonzero(~results.settled):
        notes += (
            f" No amplitude or period for {unsettled:,} of {results.settled.size:,} runs, which "
            "have not settled."
        )
    footnote(figure, f"{fixed_parameters(results)}\n{notes} {note}".rstrip())


def fixed_parameters(results: xr.Dataset) -> str:
    names = (
        "game",
        "mix" if "mix" in results else "memory",
        *RATES,
        "agents",
        "rho",
        "kappa",
        "seed",
    )
    fixed = [
        describe(results[[name]].isel(dict.fromkeys(results[name].dims, 0)), name)
        for name in names
        if name in results.coords and len(set(results[name].values.flat)) == 1
    ]
    start = ", ".join(f"{weight:g}" for weight in results.attrs["start"])
    return f"{', '.join(fixed)}, start ({start})."


def heading(figure: Figure, axes: Axes, title: str) -> None:
    """A title over several panels, with the legend of one of them in a row beneath it."""
    handles, labels = axes.get_legend_handles_labels()
    placing: dict[str, Any] = {"loc": "outside upper center", "ncols": len(handles)}
    figure.legend(handles, labels, title=title, title_fontsize="large", **placing)


def footnote(figure: Figure, text: str) -> None:
    figure.supxlabel(text, fontsize="small", color="0.3", wrap=True)


def overflow(curves: int) -> str | None:
    """A legend's title, if there are more curves than colours."""
    return f"The first {len(COLOURS)} of {curves:,}" if curves > len(COLOURS) else None


def onset_ratio(results: xr.Dataset) -> xr.DataArray:
    """ε/ε_c. Selection moves the onset from that of the first mix, so there it is NaN."""
    ratio: xr.DataArray = results.epsilon / results.get("epsilon_c", np.nan)
    return ratio.where(results.get("kappa", 0) == 0)


def learning_rate(run: xr.Dataset) -> str:
    """With its ratio to the onset, if there is one."""
    ratio = onset_ratio(run).item()
    return f"ε = {run.epsilon.item():.3g}" + (f" = {ratio:.3g} $ε_c$" if np.isfinite(ratio) else "")


def describe(results: xr.Dataset, name: str) -> str:
    value = results[name].item()
    symbols = {
        "memory": "m",
        "epsilon": "ε",
        "epsilon_m2": "εm²",
        "epsilon_ratio": "ε/ε_c",
        "agents": "L",
        "rho": "ρ",
        "kappa": "κ",
    }
    text = f"{value:g}" if isinstance(value, float) else literal(value)
    text = abridged(text) if name == "mix" else text
    return f"{symbols[name]} = {text}" if name in symbols else f"{name} {text}"
