"""Response probabilities, as users call them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.model import labels, values
from rsp_core.model.game import MOVES, Game
from rsp_core.model.population import longest
from rsp_core.model.replies import REPLIES
from rsp_core.model.space import make_space, memory_axis
from rsp_core.runtime import machine
from rsp_core.runtime.progress import progress
from rsp_core.theory.equations import Equations

LONG_NAMES = {
    "probability": "probability of the best reply",
    "derivative": "derivative of that probability, with paper taking up the change",
    "weight": "weight from which the remembered moves are drawn",
    "reply": "best reply",
    "along": "weight along which the derivative is taken",
}


def response(
    *, memory: int | Iterable[int], payoffs: Game | Iterable[Any], weight: Iterable[Any]
) -> xr.Dataset:
    """The exact probability that each move is the one best reply to m independent moves.

    Parameters
    ----------
    memory, payoffs : As for `simulate`.
    weight : The chances of rock, scissors and paper. A list of those becomes the dimension `point`.

    Returns
    -------
    `probability(..., reply)` of rock, scissors, paper and a tie, and `derivative(..., reply,
    along)` along the weights on rock and on scissors, with paper taking up the change.
    """
    space = make_space(memory_axis(memory), payoffs)
    given = list(values.plain(weight)) if values.is_list(weight) else weight
    listed = isinstance(given, list) and any(map(values.is_list, given))
    points = np.array(
        [values.strategy("weight", point) for point in (given if listed else [given])]
    )
    shape = space.size, len(points), len(REPLIES)
    machine.require_memory(0, 8 * 3 * int(np.prod(shape)), "fewer weights, memories or games")

    probability, derivative = np.empty(shape), np.empty((*shape, 2))
    with progress("Summing", space.size * len(points)) as report:
        for row, (length, game) in enumerate(space.pairs):
            evaluate = Equations(longest(length), game, "agents").response()
            for column, point in enumerate(points):
                probability[row, column], derivative[row, column] = evaluate(point)
                report(1)

    further = {
        **labels.moves(),
        "weight": xr.Variable(("point", "move"), points),
        "reply": xr.Variable("reply", list(REPLIES)),
        "along": xr.Variable("along", list(MOVES[:2])),
    }
    result = labels.dataset(
        space,
        LONG_NAMES,
        further,
        probability=labels.by_pair(space, probability.clip(0, 1), "point", "reply"),
        derivative=labels.by_pair(space, derivative, "point", "reply", "along"),
    )
    return result if listed else result.squeeze("point")
