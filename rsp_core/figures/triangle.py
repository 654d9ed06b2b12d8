"""The triangle of mixed strategies, with a pure move at each corner."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from rsp_core.figures import style
from rsp_core.model.arrays import Floats

CORNERS = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])


def place(weights: ArrayLike) -> Floats:
    """The x and y of weights by (point, move)."""
    return np.asarray(np.asarray(weights) @ CORNERS).T


def frame(axes: Axes) -> None:
    axes.fill(*CORNERS.T, facecolor="none", edgecolor="0.3", linewidth=0.8)
    for (move, colour), corner in zip(style.MOVE_COLOURS.items(), CORNERS, strict=True):
        offset = (0, 7 if corner[1] else -9)
        placing = {"textcoords": "offset points", "ha": "center", "va": "center"}
        axes.annotate(move, corner, offset, color=colour, **placing)  # type: ignore[arg-type]
    axes.set(aspect="equal", xlim=(-0.08, 1.08), ylim=(-0.08, 0.95))
    axes.set_axis_off()
