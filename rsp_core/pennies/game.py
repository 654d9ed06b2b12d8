"""The settings of a game, and the columns in which games are written."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rsp_core.model import values
from rsp_core.pennies.defaults import MAX_TRIALS


class Row(NamedTuple):
    """One player's turn."""

    player: object
    role: object
    sequence: object  # The game.
    trial: object
    choice: object
    opponent: object
    reward: object
    response_time: object
    simulated_model: object
    opponent_model: object
    turns: object
    win_if_equal: object
    win_if_different: object
    seed: object


class Settings(NamedTuple):
    turns: int
    win_if_equal: float  # The matcher's chances.
    win_if_different: float
    seed: int

    @classmethod
    def checked(cls, turns: object, equal: object, different: object, seed: object) -> Self:
        settings = cls(
            values.whole("turns", turns, 1, MAX_TRIALS // 2),
            values.proportion("win_if_equal", equal),
            values.proportion("win_if_different", different),
            values.seed("seed", seed),
        )
        if settings.win_if_equal < settings.win_if_different:
            raise ValueError(
                f"win_if_equal ({equal}) is below win_if_different ({different}), which would swap "
                "the roles; both are the matcher's chances"
            )
        return settings

    @property
    def chances(self) -> tuple[float, float]:
        return self.win_if_equal, self.win_if_different

    def uniforms(self, pair: int = 0) -> NDArray[np.float64]:
        """For each turn: the luck of the matcher's choice, of the other's, and of the outcome."""
        return np.random.default_rng([pair, self.seed]).random((self.turns, 3))
