"""One run against time, with a line for each move, memory or agent."""

import math

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from rsp_core.figures import captions, style
from rsp_core.model.arrays import Floats

# More than a panel has pixels.
_MOST_STRETCHES = 4000


def draw(axes: Axes, values: xr.DataArray, errors: xr.DataArray | None = None) -> None:
    """With `errors`, each line has a band of that half-width."""
    run = values.to_dataset(name="line").assign({} if errors is None else {"band": errors}).load()
    along = run.time.dims[0]
    run = run.isel({along: run.time.notnull().values})
    others = [str(name) for name in values.dims if name != along]
    colours = style.colours(math.prod(values.sizes[name] for name in others))
    by_move = [name for name in others if values.sizes[name] > 1] in ([], ["move"])
    for (own, label), colour in zip(captions.labelled(run, others), colours, strict=True):
        if by_move and "move" in own.coords:
            label = own.move.item()
            colour = style.MOVE_COLOURS[label]
        elif others and not label:
            label = captions.describe(own, others[0])
        shown = _extremes(own.line.values)
        time, line = own.time.values[shown], own.line.values[shown]
        marker = "o" if len(time) == 1 else None
        axes.plot(time, line, color=colour, linewidth=0.8, marker=marker, label=label)
        if "band" in own:
            band = own.band.values[shown]
            axes.fill_between(time, line - band, line + band, color=colour, alpha=0.25, linewidth=0)
    axes.set(xlabel="time", ylabel=captions.long_name(values))


def _extremes(line: Floats) -> slice | np.ndarray:
    """Each stretch's lowest and highest sample. Taking every n-th would draw a false cycle."""
    width = len(line) // _MOST_STRETCHES
    if width < 3:
        return slice(None)
    begins = np.arange(0, len(line), width)
    stretches = np.pad(line, (0, -len(line) % width), "edge").reshape(-1, width)
    gaps = np.isnan(stretches)
    low = np.where(gaps, np.inf, stretches).argmin(axis=1)
    high = np.where(gaps, -np.inf, stretches).argmax(axis=1)
    return np.unique([0, *(begins + low), *(begins + high), len(line) - 1])
