"""A table of trials as the arrays that the kernels take."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rsp_core.pennies.cells import UNKNOWN
from rsp_core.pennies.defaults import MAX_CONDITIONS, MAX_UNITS

POOLED = "all conditions"


class Unit(NamedTuple):
    """One player in one condition."""

    player: int
    condition: int
    sequences: list[slice]  # Of the played trials.

    @property
    def span(self) -> slice:
        return slice(self.sequences[0].start, self.sequences[-1].stop)

    @property
    def size(self) -> int:
        return int(self.span.stop - self.span.start)


class Sequences(NamedTuple):
    players: list[str]
    conditions: list[str]  # Empty if there are none.
    simulated: NDArray[np.bool_]  # By player.
    missed: NDArray[np.int64]  # By (player, condition).
    units: list[Unit]
    # The rest go by played trial.
    rows: NDArray[np.intp]  # In the table.
    choices: NDArray[np.int8]
    wins: NDArray[np.int8]
    ages: NDArray[np.int32]  # Trials since the last break.
    opponent: NDArray[np.int8]
    matcher: NDArray[np.int8]


def arrange(trials: pd.DataFrame) -> Sequences:
    """`trials` come from `read`, so are checked and in order."""

    def numbers(key: str) -> NDArray[np.int8]:
        if key not in trials:
            return np.full(len(trials), UNKNOWN, np.int8)
        if key == "role":  # The matcher's code is 1.
            return trials[key].cat.codes.to_numpy().astype(np.int8)
        return trials[key].to_numpy(np.int8, na_value=UNKNOWN)

    players = trials["player"].cat.categories.tolist()
    player, sequence = (trials[key].cat.codes.to_numpy() for key in ("player", "sequence"))
    simulated = np.zeros(len(trials), np.bool_)
    if "simulated_model" in trials:
        simulated = trials["simulated_model"].notna().to_numpy()
    conditions, condition = _conditions(trials, simulated)
    _check_sizes(len(players), conditions)
    trial, wins = trials["trial"].to_numpy(), numbers("reward")

    missed = np.zeros((len(players), len(conditions) or 1), np.int64)
    lost = _skipped(trial, player, sequence, condition) + (wins == UNKNOWN)
    np.add.at(missed, (player, condition), lost)

    rows = np.flatnonzero(wins != UNKNOWN)
    # A unit must be one span, and `read` sorts by no condition that is only inferred here.
    rows = rows[np.lexsort((condition[rows], player[rows]))]
    begins = _changes(player[rows], condition[rows], sequence[rows])
    breaks = begins | (np.diff(trial[rows], prepend=0) != 1)
    if breaks.all() and not begins.all():
        raise ValueError(
            "no trial follows another, so all count as missed; are they numbered by 1?"
        )
    units: dict[tuple[int, int], list[slice]] = {}
    for begin, end in pairwise([*np.flatnonzero(begins).tolist(), len(rows)]):
        key = int(player[rows[begin]]), int(condition[rows[begin]])
        units.setdefault(key, []).append(slice(begin, end))
    return Sequences(
        players,
        conditions,
        np.bincount(player, simulated, len(players)) > 0,
        missed,
        [Unit(*key, sequences) for key, sequences in units.items()],
        rows,
        numbers("choice")[rows],
        wins[rows],
        ages(breaks),
        numbers("opponent")[rows],
        numbers("role")[rows],
    )


def ages(breaks: NDArray[np.bool_]) -> NDArray[np.int32]:
    index = np.arange(len(breaks), dtype=np.int32)
    return index - np.maximum.accumulate(index * breaks)


def _conditions(
    trials: pd.DataFrame, simulated: NDArray[np.bool_]
) -> tuple[list[str], NDArray[np.integer]]:
    if "condition" in trials:
        return trials["condition"].cat.categories.tolist(), trials["condition"].cat.codes.to_numpy()
    if simulated.any() and not simulated.all():
        return ["not simulated", "simulated"], simulated.astype(np.int8)
    return [], np.zeros(len(trials), np.int8)


def _check_sizes(players: int, conditions: list[str]) -> None:
    if len(conditions) > MAX_CONDITIONS:
        raise ValueError(f"there are {len(conditions):,} conditions; the limit is {MAX_CONDITIONS}")
    if POOLED in conditions:
        raise ValueError(f"the condition {POOLED!r} has the name of the pooled results; rename it")
    if players * (len(conditions) or 1) > MAX_UNITS:
        raise ValueError(
            f"there are {players:,} players; the limit of players × conditions is {MAX_UNITS:,}"
        )


def _changes(*keys: NDArray[np.integer]) -> NDArray[np.bool_]:
    changed: NDArray[np.bool_] = np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0)
    return changed


def _skipped(
    trial: NDArray[np.int64],
    player: NDArray[np.integer],
    sequence: NDArray[np.integer],
    condition: NDArray[np.integer],
) -> NDArray[np.int64]:
    """How many numbers are absent just before each trial, and in no other block of its player.

    Blocks that take turns may be numbered straight through. Then their numbers never repeat.
    """
    steps = np.diff(trial, prepend=0)
    skipped: NDArray[np.int64] = np.where(_changes(player, condition, sequence), 0, steps - 1)
    for keys in [(player, sequence), (player, condition), (player,)] if skipped.any() else ():
        order = np.lexsort((trial, *keys))
        begins = _changes(*(key[order] for key in keys))
        gaps = np.where(begins, 0, np.diff(trial[order], prepend=0) - 1)
        group = np.cumsum(begins)
        straight = np.bincount(group, gaps < 0)[group] == 0
        skipped[order[straight]] = np.minimum(skipped[order], gaps)[straight]
    return skipped
