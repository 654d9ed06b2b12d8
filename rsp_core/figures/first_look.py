"""A first look at any sweep: amplitude and period along its longest dimension, and one run."""

import math
from itertools import islice, product

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rsp_core.figures import style, theory_curves

CAPTION = """A first look: the measures along the sweep's longest dimension, and one run if
trajectories are kept."""
_MOST_POINTS = 500
_MOST_SAMPLES = 1000
_LABELLED = "game", "mix"


def draw(results: xr.Dataset) -> Figure:
    """With a population, also the long-run share of its longest memory, and head counts."""
    measures = [name for name in ("amplitude", "period", "long_run_share") if name in results]
    trajectories = [name for name in ("weight", "headcount") if name in results]
    figure = style.new_figure(7 + 1.5 * len(measures), 4.4 + 2.6 * len(trajectories))
    layout = [measures, *([name] * len(measures) for name in trajectories)]
    panels = figure.subplot_mosaic(layout)  # type: ignore[arg-type]

    sizes = {str(name): size for name, size in results.amplitude.sizes.items() if size > 1}
    varied = [name for name in sizes if name != "seed"]
    along = max(varied, key=lambda name: (name not in _LABELLED, sizes[name]), default="seed")
    others = [name for name in varied if name != along]
    shown = results.drop_dims(["time", "sample"], errors="ignore")
    if "long_run_share" in measures:
        shown = shown.isel(memory=-1)
        named = f"long-run share of {style.describe(shown, 'memory')}"
        shown["long_run_share"] = shown.long_run_share.assign_attrs(long_name=named)
    shown = shown.squeeze([name for name in results.amplitude.dims if name not in sizes])
    shown = shown if along in shown.dims else shown.expand_dims(along)
    shown = shown if along in _LABELLED else shown.sortby(along)
    stride = math.ceil(shown.sizes[along] / _MOST_POINTS)
    shown = shown.isel({along: slice(None, None, stride)})

    with_theory = "theory_amplitude" in results and along not in ("game", "seed")
    places = islice(product(*(range(sizes[name]) for name in others)), len(style.COLOURS))
    for place, colour in zip(places, style.COLOURS, strict=False):
        curve = shown.isel(dict(zip(others, place, strict=True)))
        label = ";  ".join(style.describe(curve, name) for name in others)
        for measure in measures:
            _draw_curve(panels[measure], curve, along, measure, colour, label)
            if with_theory:
                theory_curves.draw(panels[measure], curve, along, measure, colour)
    for measure in measures:
        _label(panels[measure], shown, along, measure)

    handles = panels["amplitude"].get_legend_handles_labels()[0] if others else []
    if handles := handles + (theory_curves.legend_entries() if with_theory else []):
        title = style.overflow(math.prod(sizes[name] for name in others))
        panels["amplitude"].legend(handles=handles, title=title, fontsize="x-small")
    if stride > 1:
        figure.suptitle(f"One point in {stride:,} is shown", fontsize="medium")
    last = results.isel(dict.fromkeys(results.amplitude.dims, -1))
    if "weight" in results:
        _draw_run(panels["weight"], last, sizes)
    if "headcount" in results:
        _draw_headcounts(panels["headcount"], last)
    style.caption(figure, results, averaged=along != "seed")
    return figure


def _draw_curve(
    axes: Axes, curve: xr.Dataset, along: str, measure: str, colour: str, label: str
) -> None:
    if along == "seed":
        value, error = curve[measure], curve.get(f"{measure}_error")
    else:
        value, error = style.over_seeds(curve, measure)
    x = np.arange(value.size) if along in _LABELLED else curve[along].values
    line = "none" if along in (*_LABELLED, "seed") or "theory_amplitude" in curve else "-"
    axes.errorbar(x, value, error, marker="o", ms=3, ls=line, lw=0.8, color=colour, label=label)


def _label(axes: Axes, shown: xr.Dataset, along: str, measure: str) -> None:
    axes.set(xlabel=shown[along].long_name, ylabel=shown[measure].long_name)
    x = shown[along].values
    if along in _LABELLED:
        labels = x if along == "game" else np.array(list(map(style.abridged, x)))
        ticks = np.arange(0, len(x), math.ceil(len(x) / 12))
        axes.set_xticks(ticks, map(style.literal, labels[ticks]), rotation=30, ha="right")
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
    for move, colour in style.MOVE_COLOURS.items():
        axes.plot(weight.time, weight.sel(move=move), color=colour, linewidth=0.8, label=move)
    parameters = [style.describe(run, name) for name in varied]
    title = "The end of the last run" if end > _MOST_SAMPLES else "The last run"
    axes.set(xlabel="time", ylabel=weight.long_name)
    axes.set_title(";  ".join([title, *parameters]), fontsize="medium", loc="left")
    axes.legend(ncols=3, loc="upper right", fontsize="small")
    axes.margins(y=0.2)


def _draw_headcounts(axes: Axes, run: xr.Dataset) -> None:
    run = run.isel(memory=run.population.values > 0)
    end = int(run.time.count())
    every = slice(0, end, math.ceil(end / _MOST_SAMPLES))
    counts = run.headcount.isel({run.time.dims[0]: every})
    commonest = np.sort(np.argsort(-run.long_run_share.values)[: len(style.COLOURS)])
    for place, colour in zip(commonest, style.COLOURS, strict=False):
        own = counts.isel(memory=place)
        axes.plot(own.time, own, color=colour, linewidth=0.8, label=style.describe(own, "memory"))
    memories = run.sizes["memory"]
    title = f"The {len(commonest)} commonest of {memories:,}" if memories > len(commonest) else None
    axes.set(xlabel="time", ylabel=counts.long_name)
    axes.set_title("The whole of that run", fontsize="medium", loc="left")
    axes.legend(title=title, loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")
