"""A first look at any sweep: amplitude and period along its longest dimension, and one run."""

import math
from itertools import islice, product

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rsp_core.figures import style, theory_curves

_MOST_POINTS = 500
_MOST_SAMPLES = 1000


def draw(results: xr.Dataset) -> Figure:
    figure = style.new_figure(10, 7 if "weight" in results else 4.4)
    layout = [["amplitude", "period"], *([["run", "run"]] if "weight" in results else [])]
    panels = figure.subplot_mosaic(layout)  # type: ignore[arg-type]

    sizes = {str(name): size for name, size in results.amplitude.sizes.items() if size > 1}
    varied = [name for name in sizes if name != "seed"]
    along = max(varied, key=lambda name: (name != "game", sizes[name]), default="seed")
    others = [name for name in varied if name != along]
    shown = results.drop_vars("weight", errors="ignore")
    shown = shown.squeeze([name for name in results.amplitude.dims if name not in sizes])
    shown = shown if along in shown.dims else shown.expand_dims(along)
    shown = shown if along == "game" else shown.sortby(along)
    stride = math.ceil(shown.sizes[along] / _MOST_POINTS)
    shown = shown.isel({along: slice(None, None, stride)})

    with_theory = "theory_amplitude" in results and along not in ("game", "seed")
    places = islice(product(*(range(sizes[name]) for name in others)), len(style.COLOURS))
    for place, colour in zip(places, style.COLOURS, strict=False):
        curve = shown.isel(dict(zip(others, place, strict=True)))
        label = ";  ".join(style.describe(curve, name) for name in others)
        for measure in "amplitude", "period":
            _draw_curve(panels[measure], curve, along, measure, colour, label)
            if with_theory:
                theory_curves.draw(panels[measure], curve, along, measure, colour)
    for measure in "amplitude", "period":
        _label(panels[measure], shown, along, measure)

    handles = panels["amplitude"].get_legend_handles_labels()[0] if others else []
    if handles := handles + (theory_curves.legend_entries() if with_theory else []):
        title = style.overflow(math.prod(sizes[name] for name in others))
        panels["amplitude"].legend(handles=handles, title=title, fontsize="x-small")
    if stride > 1:
        figure.suptitle(f"One point in {stride:,} is shown", fontsize="medium")
    if "weight" in results:
        _draw_run(panels["run"], results.isel(dict.fromkeys(results.amplitude.dims, -1)), sizes)
    style.caption(figure, results, averaged=along != "seed")
    return figure


def _draw_curve(
    axes: Axes, curve: xr.Dataset, along: str, measure: str, colour: str, label: str
) -> None:
    if along == "seed":
        value, error = curve[measure], curve[f"{measure}_error"]
    else:
        value, error = style.over_seeds(curve, measure)
    x = np.arange(value.size) if along == "game" else curve[along].values
    line = "none" if along in ("game", "seed") or "theory_amplitude" in curve else "-"
    axes.errorbar(x, value, error, marker="o", ms=3, ls=line, lw=0.8, color=colour, label=label)


def _label(axes: Axes, shown: xr.Dataset, along: str, measure: str) -> None:
    axes.set(xlabel=shown[along].long_name, ylabel=shown[measure].long_name)
    x = shown[along].values
    if along == "game":
        ticks = np.arange(0, len(x), math.ceil(len(x) / 12))
        axes.set_xticks(ticks, map(style.literal, x[ticks]), rotation=30, ha="right")
    elif along != "seed" and x.min() > 0 and x.max() > 30 * x.min() and np.median(x) < x.max() / 4:
        axes.set_xscale("log")
    elif x.dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    if shown[measure].isnull().all():
        axes.set_yticks([])
        axes.text(
            0.5, 0.5, f"No run has a measured {measure}", ha="center", transform=axes.transAxes
        )


def _draw_run(axes: Axes, run: xr.Dataset, varied: dict[str, int]) -> None:
    end = int(run.time.count())
    weight = run.weight.isel({run.time.dims[0]: slice(max(0, end - _MOST_SAMPLES), end)})
    for move, colour in zip(weight.move.values, style.COLOURS, strict=False):
        axes.plot(weight.time, weight.sel(move=move), color=colour, linewidth=0.8, label=move)
    parameters = [style.describe(run, name) for name in varied]
    title = "The end of the last run" if end > _MOST_SAMPLES else "The last run"
    axes.set(xlabel="time", ylabel=weight.long_name)
    axes.set_title(";  ".join([title, *parameters]), fontsize="medium", loc="left")
    axes.legend(ncols=3, loc="upper right", fontsize="small")
    axes.margins(y=0.2)
