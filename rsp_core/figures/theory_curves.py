"""A sweep's theory, drawn over its measures."""

from functools import partial
from typing import Final

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

lazy from rsp_core.theory.onset import Status

_WIDTH = 1.0
_NOISE: Final = "--"
_CYCLE: Final = "-"
# The linear theory of fluctuations diverges at onset, so its curve ends at this share of ε_c.
_LINEAR_UP_TO = 0.95


def draw(axes: Axes, curve: xr.Dataset, along: str, measure: str, colour: str) -> None:
    """Dashed where the fixed point is stable and noise drives the cycles, and solid elsewhere."""
    curve = curve[[f"theory_{measure}", "epsilon_c", "status"]]
    x, y = curve[along].values, curve[f"theory_{measure}"]
    stable = (curve.epsilon < curve.epsilon_c) | (curve.status == Status.STABLE.value)
    linear = stable & ~(curve.epsilon > _LINEAR_UP_TO * curve.epsilon_c)
    axes.plot(x, y.where(linear), color=colour, linewidth=_WIDTH, linestyle=_NOISE)

    cycle = y.where(~stable).values
    if measure == "amplitude" and along.startswith("epsilon") and x[-1] > 0:
        onset = float(curve.epsilon_c * x[-1] / curve.epsilon[-1])
        known = np.isfinite(cycle) & (x > onset)
        if known.any() and x[0] < onset:
            # The amplitude rises from onset as a square root, so its square is nearly straight.
            fine = np.union1d(np.linspace(onset, x[known][0], 20), x[known])
            x, cycle = fine, np.interp(fine, [onset, *x[known]], [0, *cycle[known] ** 2]) ** 0.5
    axes.plot(x, cycle, color=colour, linewidth=_WIDTH, linestyle=_CYCLE)


def legend_entries() -> list[Artist]:
    line = partial(Line2D, [], [], color="0.2", linewidth=_WIDTH)
    return [
        line(linestyle=_NOISE, label="theory: fluctuations"),
        line(linestyle=_CYCLE, label="theory: limit cycle"),
    ]
