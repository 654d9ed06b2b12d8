"""The memories that are one move short, and whose best reply depends on that move."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.model.game import Game
from rsp_core.model.replies import best_reply, boundaries

# Rocks and scissors that the last move adds: rock, scissors, paper.
_LAST = (1, 0), (0, 1), (0, 0)


class Pivots(NamedTuple):
    """Sorted by rocks and then by scissors. They lie along the boundaries, so there are O(m)."""

    columns: NDArray[np.int32]  # Where those with each number of rocks begin.
    scissors: NDArray[np.int32]
    replies: NDArray[np.uint8]  # By (pivot, last move).
    without_scissors: NDArray[np.uint8]  # The reply to a full memory of rocks and paper, by rocks.


def pivots(game: Game, memory: int) -> Pivots:
    found = [np.empty(0, np.int64)]
    for p, q, low, high in boundaries(game, memory):
        # Each comparison changes between g = level and level + 1.
        for level in {low - 1, high} if p or q else ():
            rocks, scissors = _astride(p + q, q, level, memory - 1)
            found.append(rocks * memory + scissors)
    places = np.sort(np.concatenate(found))
    rocks, scissors = np.divmod(places[np.diff(places, prepend=-1) > 0], memory)
    replies = np.stack([best_reply(game, memory, rocks + i, scissors + j) for i, j in _LAST], 1)
    deciding = (replies[:, 0] != replies[:, 2]) | (replies[:, 1] != replies[:, 2])
    counts = np.arange(memory + 1)
    return Pivots(
        np.searchsorted(rocks[deciding], counts).astype(np.int32),
        scissors[deciding].astype(np.int32),
        replies[deciding],
        best_reply(game, memory, counts, np.zeros_like(counts)),
    )


def _astride(a: int, b: int, level: int, most: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The (x, y) with x + y ≤ `most` from which adding 0, a or b to a·x + b·y straddles `level`."""
    if abs(a) > abs(b):
        y, x = _astride(b, a, level, most)
        return x, y
    if b < 0:
        return _astride(-a, -b, -level - 1, most)
    # So a·x + b·y is in (level − b, level − min(a, 0)], which holds one or two y for each x.
    x = np.arange(most + 1)
    y = (level - a * x) // b
    second = a * x + b * (y + 1) <= level - min(a, 0)
    x, y = np.append(x, x[second]), np.append(y, y[second] + 1)
    inside = (y >= 0) & (x + y <= most)
    return x[inside], y[inside]
