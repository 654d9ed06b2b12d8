"""Each player's policy over time, and the phase of a pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.loader import compiled
from rsp_core.pennies.cells import UNKNOWN
from rsp_core.pennies.sequences import Sequences, ages

# The outcomes overrule a stated role if they contradict it by so many standard deviations.
_BEYOND_DOUBT = 4


class Boxcars(NamedTuple):
    """By (played trial, length). A boxcar ends at its trial, and is NaN until it is full."""

    policy: NDArray[np.float32]
    phase: NDArray[np.float32]
    # The opponent's boxcar about its mean, signed so that the matcher's chase turns forward.
    other: NDArray[np.float32]
    # For sequences whose game was already seen from the other side: their start, and the
    # condition of that other side.
    mirrored: dict[int, int]


def boxcars(data: Sequences) -> Boxcars:
    lengths = compiled("_surrogates").lengths
    known = data.opponent != UNKNOWN
    breaks = (data.ages == 0) | ~np.roll(known, 1)
    known_ages = np.where(known, ages(breaks), -1)
    policy, other = (
        _means(data.choices, data.ages, lengths),
        _means(data.opponent, known_ages, lengths),
    )
    phase = np.full_like(policy, np.nan)
    games: dict[tuple[bytes, bytes], int] = {}
    mirrored = {}
    for unit in data.units if known.any() else ():
        for span in unit.sequences:
            if not (seen := known[span]).any():
                continue
            own, theirs = data.choices[span][seen], data.opponent[span][seen]
            matcher = _is_matcher(data, span, own == theirs, data.wins[span][seen])
            x, y = (other[span], policy[span]) if matcher else (policy[span], other[span])
            phase[span] = np.where((x == 0.5) & (y == 0.5), np.nan, np.arctan2(y - 0.5, x - 0.5))
            other[span] = (other[span] - theirs.mean()) * (-1 if matcher else 1)
            if (mirror := (theirs.tobytes(), own.tobytes())) in games:
                mirrored[span.start] = games[mirror]
            games[own.tobytes(), theirs.tobytes()] = unit.condition
    return Boxcars(policy, phase, other, mirrored)


def _means(
    choices: NDArray[np.int8], ages: NDArray[np.int32], lengths: list[int]
) -> NDArray[np.float32]:
    totals = np.cumulative_sum(choices, dtype=np.int32, include_initial=True)
    means = np.full((len(choices), len(lengths)), np.nan, np.float32)
    for column, length in enumerate(lengths):
        full = np.flatnonzero(ages >= length - 1)
        means[full, column] = (totals[full + 1] - totals[full + 1 - length]) / length
    return means


def _is_matcher(
    data: Sequences, span: slice, equal: NDArray[np.bool_], wins: NDArray[np.int8]
) -> bool:
    lead = 2 * np.count_nonzero(equal == wins) - len(wins)
    stated = data.matcher[span.start]
    if stated == UNKNOWN or abs(lead) > _BEYOND_DOUBT * len(wins) ** 0.5:
        return bool(lead >= 0)
    return bool(stated)
