"""A measure against one parameter, with error bars, and a curve for each value of the others."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rsp_core.figures import captions, grids, theory_curves


def longest(measure: xr.DataArray) -> str:
    """The dimension to draw along: numbers before labels, and seeds only as a last resort."""
    varied = [str(name) for name, size in measure.sizes.items() if size > 1 and name != "seed"]
    within = "memory" if "mix" in measure.coords else None  # Each run has all of them.
    return max(
        varied,
        key=lambda name: (name != within, not grids.is_label(measure[name]), measure.sizes[name]),
        default="seed" if "seed" in measure.coords else str(measure.dims[0]),
    )


def dimension(x: xr.DataArray) -> str:
    """That along which a coordinate is drawn. ε varies with the memory too, but is a rate."""
    rates = [name for name in grids.RATES if name in x.dims]
    return str([x.name, *x.dims, *rates][-1])


def others(measure: xr.DataArray, x: str) -> list[str]:
    """The dimensions that tell the curves apart."""
    return [str(name) for name in measure.dims if name not in (dimension(measure[x]), "seed")]


def draw(
    axes: Axes, results: xr.Dataset, measure: str, x: str, colours: Sequence[str]
) -> list[Artist]:
    """As many curves as there are colours. Returns the entries for a legend."""
    along = dimension(results[x])
    with_theory = along in getattr(results.get(f"theory_{measure}"), "dims", ())
    with_theory &= measure != "weight" and not grids.is_label(results[x])
    curves = captions.labelled(results, others(results[measure], x))
    for (curve, label), colour in zip(curves, colours, strict=False):
        if along in curve.dims and not grids.is_label(curve[x]):
            curve = curve.sortby(x)
        _draw_curve(axes, curve, measure, x, joined=not with_theory, color=colour, label=label)
        if with_theory:
            theory_curves.draw(axes, curve, x, measure, colour)
    _label(axes, results[measure], results[x])
    handles = axes.get_legend_handles_labels()[0]
    return handles + (theory_curves.legend_entries() if with_theory else [])


def _draw_curve(
    axes: Axes, curve: xr.Dataset, measure: str, x: str, *, joined: bool, **look: object
) -> None:
    if x == "seed":
        value, error = curve[measure], curve.get(f"{measure}_error", curve[measure] * np.nan)
    else:
        value, error = grids.over_seeds(curve, measure)
    labelled = grids.is_label(curve[x])
    places = np.arange(value.size) if labelled else curve[x].values
    points = np.broadcast_arrays(places, value, error)
    line = "-" if joined and not labelled and x != "seed" else "none"
    axes.errorbar(*map(np.ravel, points), marker="o", ms=3, ls=line, lw=0.8, **look)  # type: ignore[arg-type]


def _label(axes: Axes, measure: xr.DataArray, along: xr.DataArray) -> None:
    axes.set(xlabel=captions.long_name(along), ylabel=captions.long_name(measure))
    x = along.values[along.notnull().values]
    if grids.is_label(along):
        captions.tick_each(axes.xaxis, along)
    elif along.name != "seed" and 0 < 30 * x.min() < x.max() > 4 * np.median(x):
        axes.set_xscale("log")
    elif x.dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    if measure.isnull().all():
        axes.set_yticks([])
        text = f"No run has a measured {measure.name}"
        axes.text(0.5, 0.5, text, ha="center", transform=axes.transAxes)
