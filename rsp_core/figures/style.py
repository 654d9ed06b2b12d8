"""The colours and settings that all figures share."""

from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_hex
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
PAPER_LINE: dict[str, Any] = {"color": "0.4", "linestyle": ":", "linewidth": 1.2}
POINTS: dict[str, Any] = {"marker": "o", "markersize": 3, "linewidth": 0.8, "color": COLOURS[0]}


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def colours(count: int) -> Sequence[str]:
    """Distinct ones for a few lines, and a gradient for many."""
    if count <= len(COLOURS):
        return COLOURS[:count]
    return [
        to_hex(colour) for colour in matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count))
    ]
