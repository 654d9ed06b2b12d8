"""The best reply to every memory of one length, as in Figure 1 of Burridge (2015)."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.model import labels
from rsp_core.model.game import Game
from rsp_core.model.replies import REPLIES, best_reply
from rsp_core.model.space import Space, lattice_space

LONG_NAMES = {
    "reply": f"best reply: {', '.join(f'{k} {reply}' for k, reply in enumerate(REPLIES))}",
    "rocks": "rocks remembered",
    "scissors": "scissors remembered",
}


def domains(*, memory: int, payoffs: Game | Iterable[Any]) -> xr.Dataset:
    """The reply that the simulated agents make to each possible memory.

    Returns
    -------
    `reply(..., rocks, scissors)`, which is 0 for rock, 1 for scissors, 2 for paper and 3 for a
    tie. It is NaN where the two counts exceed the memory.
    """
    return replies(lattice_space(memory, payoffs))


def replies(space: Space) -> xr.Dataset:
    (memory,) = space.memories
    counts = np.arange(memory + 1)
    table = np.empty((space.size, memory + 1, memory + 1), np.float32)
    for own, game in zip(table, space.game.values, strict=True):
        own[:] = best_reply(game, memory, counts[:, None], counts)
    table[:, counts[:, None] + counts > memory] = np.nan
    further = {name: xr.Variable(name, counts) for name in ("rocks", "scissors")}
    return labels.dataset(space, LONG_NAMES, further, reply=labels.by_pair(space, table, *further))
