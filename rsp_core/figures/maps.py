"""A measure over two parameters, in colour."""

from collections.abc import Sequence

import matplotlib
import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from rsp_core.figures import captions, grids


def draw(
    figure: Figure, panels: Sequence[tuple[Axes, xr.Dataset]], measure: str, x: str, y: str
) -> None:
    """Cells are of equal size, however their values are spaced. All panels share one scale."""
    maps = [_values(results, measure, x, y) for _, results in panels]
    scale = Normalize()
    scale.autoscale(np.ma.masked_invalid(maps))
    colours = matplotlib.colormaps["viridis"].with_extremes(bad="0.85")
    for (axes, _), values in zip(panels, maps, strict=True):
        image = axes.imshow(
            values, colours, scale, aspect="auto", origin="lower", interpolation="nearest"
        )
        axes.set(xlabel=captions.long_name(values[x]), ylabel=captions.long_name(values[y]))
        captions.tick_each(axes.xaxis, values[x])
        captions.tick_each(axes.yaxis, values[y])
    label = captions.long_name(panels[0][1][measure])
    figure.colorbar(image, ax=[axes for axes, _ in panels], label=label)


def _values(results: xr.Dataset, measure: str, x: str, y: str) -> xr.DataArray:
    values = grids.over_seeds(results, measure)[0] if "seed" not in (x, y) else results[measure]
    numeric = [
        name for name in (x, y) if name in values.coords and not grids.is_label(values[name])
    ]
    return values.sortby(numeric).transpose(y, x)
