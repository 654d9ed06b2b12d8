"""The words in figures: parameters, ticks, titles and footnotes."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from rsp_core.figures.grids import RATES, is_label, onset_ratio
from rsp_core.figures.style import COLOURS
from rsp_core.query.texts import DIGITS, digits_for, printed

_SYMBOLS: dict[Hashable, str] = {
    "memory": "m",
    "epsilon": "ε",
    "epsilon_m2": "εm²",
    "epsilon_ratio": "ε/ε_c",
    "agents": "L",
    "rho": "ρ",
    "kappa": "κ",
}


def literal(text: object) -> str:
    """Users' text, kept from being typeset as mathematics."""
    return str(text).replace("$", r"\$")


def long_name(values: xr.DataArray) -> str:
    return literal(values.attrs.get("long_name", values.name))


def describe(results: xr.Dataset, name: str, digits: int = DIGITS) -> str:
    return _described(name, results[name].item(), digits)


def _described(name: Hashable, value: object, digits: int = DIGITS) -> str:
    text = _text(name, value, digits)
    return f"{_SYMBOLS[name]} = {text}" if name in _SYMBOLS else f"{literal(name)} {text}"


def _text(name: Hashable, value: object, digits: int) -> str:
    text = literal(printed(value, digits))
    return abridged(text) if name == "mix" else text


def abridged(mix: str) -> str:
    """A population's label, without the middle of a long one."""
    first, *middle = mix.split(",")
    return mix if len(middle) < 4 else f"{first},…,{middle[-1]}"


def learning_rate(run: xr.Dataset) -> str:
    """With its ratio to the onset, if there is one."""
    ratio = onset_ratio(run).item()
    return f"ε = {run.epsilon.item():.3g}" + (f" = {ratio:.3g} $ε_c$" if np.isfinite(ratio) else "")


def fixed_parameters(results: xr.Dataset, further: Iterable[Hashable] = ()) -> str:
    memory = "mix" if "mix" in results else "memory"
    fixed = []
    for name in dict.fromkeys(("game", memory, *RATES, "agents", "rho", "kappa", "seed", *further)):
        if name in results.coords:
            values = results[name].values
            if len(distinct := set(values[values == values].tolist())) == 1:
                fixed.append(_described(name, *distinct))
    if "start" in results.attrs:
        fixed.append(f"start ({', '.join(f'{weight:g}' for weight in results.attrs['start'])})")
    return f"{', '.join(fixed)}." if fixed else ""


def bars(seeds: int) -> str:
    return f"Bars: one standard error{f' over {seeds:,} seeds' if seeds > 1 else ''}."


def caption(figure: Figure, results: xr.Dataset, *, averaged: bool = True, note: str = "") -> None:
    """State the fixed parameters, and what the error bars and gaps mean."""
    notes = bars(results.sizes.get("seed", 1) if averaged else 1)
    if unsettled := np.count_nonzero(~results.settled):
        notes += (
            f" No amplitude or period for {unsettled:,} of {results.settled.size:,} runs, which "
            "have not settled."
        )
    footnote(figure, f"{fixed_parameters(results)}\n{notes} {note}".rstrip())


def footnote(figure: Figure, text: str) -> None:
    figure.supxlabel(text, fontsize="small", color="0.3", wrap=True)


def heading(figure: Figure, axes: Axes, title: str) -> None:
    """A title over several panels, with the legend of one of them in a row beneath it."""
    handles, labels = axes.get_legend_handles_labels()
    placing: dict[str, Any] = {"loc": "outside upper center", "ncols": len(handles)}
    figure.legend(handles, labels, title=title, title_fontsize="large", **placing)


def overflow(curves: int) -> str | None:
    """A legend's title, if there are more curves than colours."""
    return f"The first {len(COLOURS)} of {curves:,}" if curves > len(COLOURS) else None


def labelled(
    results: xr.Dataset, dimensions: Sequence[Hashable]
) -> Iterator[tuple[xr.Dataset, str]]:
    """Every selected point along these dimensions, with a text that tells it from the others."""
    named = [str(name) for name in dimensions if results.sizes[name] > 1]
    results = results.assign_coords({name: results[name] for name in named})
    digits = {name: digits_for(results[name]) for name in named}
    for place in np.ndindex(*(results.sizes[name] for name in dimensions)):
        part = results.isel(dict(zip(dimensions, place, strict=True)))
        if all(part[name].notnull().any() for name in part.coords if results[name].ndim > 1):
            yield part, ";  ".join(describe(part, name, digits[name]) for name in named)


def tick_each(axis: Axis, values: xr.DataArray) -> None:
    """Label an axis on which these values lie at 0, 1, 2, …"""
    ticks = np.arange(0, values.size, math.ceil(values.size / (12 if is_label(values) else 8)))
    shown = values.values[ticks].tolist()
    digits = digits_for(values[ticks]) if len({printed(x, 3) for x in shown}) < len(shown) else 3
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if axis.axis_name == "x" else {}  # type: ignore[attr-defined]
    axis.set_ticks(ticks, [_text(values.name, x, digits) for x in shown], **slanted)
