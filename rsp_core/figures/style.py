"""What all figures share."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
PAPER_LINE: dict[str, Any] = {"color": "0.4", "linestyle": ":", "linewidth": 1.2}


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def literal(text: object) -> str:
    """Users' text, kept from being typeset as mathematics."""
    return str(text).replace("$", r"\$")


def over_seeds(results: xr.Dataset, name: str) -> tuple[xr.DataArray, xr.DataArray]:
    """A measure's mean over seeds and its standard error, or a lone run's own error.

    NaN where most seeds have no value, since the few that do are not typical.
    """
    value, own = results[name], results[f"{name}_error"]
    if "seed" not in value.dims:
        return value, own
    value = value.where(2 * value.count("seed") >= value.sizes["seed"])
    mean, count = value.mean("seed"), value.count("seed")
    variance = ((value - mean) ** 2).sum("seed") / (count * (count - 1)).where(count > 1)
    return mean, (variance**0.5).fillna(own.where(value.notnull()).mean("seed"))


def caption(figure: Figure, results: xr.Dataset, *, averaged: bool = True) -> None:
    """State the fixed parameters, the start, and what the error bars and gaps mean."""
    names = ("game", "memory", "epsilon", "epsilon_m2", "epsilon_ratio", "agents", "seed")
    fixed = [
        describe(results, name)
        for name in names
        if name in results.coords and results[name].size == 1
    ]
    fixed.append(f"start ({', '.join(f'{weight:g}' for weight in results.attrs['start'])})")
    seeds = results.sizes.get("seed", 1)
    notes = f"Bars: one standard error{f' over {seeds:,} seeds' if averaged and seeds > 1 else ''}."
    if unsettled := np.count_nonzero(~results.settled):
        notes += (
            f" Left out: {unsettled:,} of {results.settled.size:,} runs, which have not settled."
        )
    footnote(figure, f"{', '.join(fixed)}.\n{notes}")


def footnote(figure: Figure, text: str) -> None:
    figure.supxlabel(text, fontsize="small", color="0.3", wrap=True)


def overflow(curves: int) -> str | None:
    """A legend's title, if there are more curves than colours."""
    return f"The first {len(COLOURS)} of {curves:,}" if curves > len(COLOURS) else None


def describe(results: xr.Dataset, name: str) -> str:
    value = results[name].item()
    symbols = {
        "memory": "m",
        "epsilon": "ε",
        "epsilon_m2": "εm²",
        "epsilon_ratio": "ε/ε_c",
        "agents": "L",
    }
    text = f"{value:g}" if isinstance(value, float) else literal(value)
    return f"{symbols[name]} = {text}" if name in symbols else f"{name} {text}"
