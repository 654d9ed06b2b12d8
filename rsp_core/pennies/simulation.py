"""Pairs of model players."""

import hashlib
from typing import NamedTuple, Self

import numpy as np
lazy import pandas as pd

from rsp_core.kernel.loader import compiled
from rsp_core.model import values
from rsp_core.pennies import defaults
from rsp_core.pennies.game import Row, Settings
from rsp_core.pennies.models import Agent, find_agent


class Pairing(NamedTuple):
    matcher: Agent
    non_matcher: Agent
    pairs: int
    settings: Settings

    @classmethod
    def checked(
        cls, matcher: object, non_matcher: object, pairs: object, settings: Settings
    ) -> Self:
        most = min(defaults.MAX_UNITS, defaults.MAX_TRIALS // settings.turns) // 2
        return cls(
            find_agent("matcher", matcher),
            find_agent("non_matcher", non_matcher),
            values.whole(f"pairs, at {settings.turns:,} turns,", pairs, 1, most),
            settings,
        )


def simulate(
    *,
    matcher: object = defaults.MODEL,
    non_matcher: object = defaults.MODEL,
    pairs: int = defaults.PAIRS,
    turns: int = defaults.TURNS,
    win_if_equal: float = defaults.WIN_IF_EQUAL,
    win_if_different: float = defaults.WIN_IF_DIFFERENT,
    seed: int = 0,
) -> pd.DataFrame:
    """Let models play, and return a row for each player's turn, as `play` writes them.

    A model is a name, such as "memory", or that with parameters: "memory:m=3,lapse=0.1" or
    {"model": "memory", "m": 3}. The two probabilities are the matcher's chances to win.
    """
    settings = Settings.checked(turns, win_if_equal, win_if_different, seed)
    return play_pairs(Pairing.checked(matcher, non_matcher, pairs, settings))


def play_pairs(pairing: Pairing) -> pd.DataFrame:
    matcher, other, pairs, settings = pairing
    play = compiled("_learning").play
    played = np.concatenate(
        [
            play(matcher.player(), other.player(), settings.chances, settings.uniforms(pair))
            for pair in range(pairs)
        ]
    )
    # So that players from different simulations keep different names.
    batch = hashlib.sha256(f"{matcher} {other} {settings}".encode()).hexdigest()[:6]
    games = [f"sim-{batch}-{pair + 1}" for pair in range(pairs)]
    game = np.arange(pairs).repeat(2 * settings.turns)
    side = np.tile([0, 1], len(played))
    models = [str(matcher), str(other)]

    def named(names: list[str], index: np.ndarray) -> pd.Categorical[str]:
        return pd.Categorical(names, list(dict.fromkeys(names))).take(index)

    columns = Row(
        player=named([f"{g}-{role}" for g in games for role in defaults.ROLES], 2 * game + side),
        role=named(list(defaults.ROLES), side),
        sequence=named(games, game),
        trial=np.tile(np.arange(1, settings.turns + 1).repeat(2), pairs),
        choice=played[:, :2].ravel(),
        opponent=played[:, 1::-1].ravel(),
        reward=np.stack([played[:, 2], 1 - played[:, 2]], axis=1).ravel(),
        response_time=np.nan,
        simulated_model=named(models, side),
        opponent_model=named(models, 1 - side),
        **settings._asdict(),
    )
    return pd.DataFrame(columns._asdict())
