"""All the measures of evenly sampled series, as plain arrays. A row never affects another."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rsp_core.analysis.amplitude import amplitude
from rsp_core.analysis.frequency import frequency
from rsp_core.model import values
from rsp_core.model.arrays import Floats
from rsp_core.model.game import MOVES

# Part of every stored run's name. Raise it whenever the same series gives different measures.
MEASURES_VERSION = 1
FEWEST_SAMPLES = 8
LONG_NAMES = {
    "amplitude": "amplitude of the weight on {move}",
    "amplitude_error": "standard error of the amplitude",
    "period": "period of the weight on {move}",
    "period_error": "standard error of the period",
    "mean_weight": "time average of the weight on {move}",
    "settled": "whether the amplitude has stopped drifting",
}
# Variation below this is rounding, or a solver's tolerance.
STILL = 1e-10
_CHUNK_SAMPLES = 2**17

type Measures = dict[str, NDArray[Any]]


def blank(rows: int) -> Measures:
    """The measures of runs about which nothing can be said."""
    return {name: np.full(rows, False if name == "settled" else np.nan) for name in LONG_NAMES}


def long_names(move: str) -> dict[str, str]:
    return {name: text.format(move=move) for name, text in LONG_NAMES.items()}


def move_index(move: object) -> int:
    if move not in MOVES:
        raise ValueError(values.complaint("move", move, "rock, scissors or paper"))
    return MOVES.index(move)


def first_kept(discard: object, first_time: float, interval: float, samples: int) -> int:
    """The first sample after the transient, which by default is the first half."""
    if discard is None:
        return samples // 2
    time = values.not_negative("discard", discard)
    first = max(0.0, np.ceil((time - first_time) / interval - 1e-9))
    if samples - first < FEWEST_SAMPLES:
        end = first_time + interval * (samples - 1)
        allowed = f"a time that leaves {FEWEST_SAMPLES} samples of a run that ends at {end:g}"
        raise ValueError(values.complaint("discard", discard, allowed))
    return int(first)


def measure_series(
    series: Floats, interval: float, memory: ArrayLike = np.nan, epsilon: ArrayLike = np.nan
) -> Measures:
    """Measure each row. `memory` and `epsilon`, if known, guard against aliased periods.

    `memory` goes by row, and then by each memory in a mix.
    """
    rows, samples = series.shape
    result = blank(rows)
    stride = max(1, _CHUNK_SAMPLES // samples)
    for begin in range(0, rows, stride):
        chunk = slice(begin, begin + stride)
        part = {name: column[chunk] for name, column in result.items()}
        _measure_into(part, np.ascontiguousarray(series[chunk], dtype=float), interval)

    aliased = 2 * interval > _shortest_period(memory, epsilon, result["amplitude"])
    result["period"][aliased] = result["period_error"][aliased] = np.nan
    return result


def _measure_into(result: Measures, series: Floats, interval: float) -> None:
    samples = series.shape[1]
    result["mean_weight"][:] = series.mean(axis=1)
    if samples < FEWEST_SAMPLES:
        return
    still = np.ptp(series, axis=1) < STILL
    result["settled"][still] = True
    result["amplitude"][still] = result["amplitude_error"][still] = 0

    moving = np.flatnonzero(~still)
    deviations = series[moving] - result["mean_weight"][moving, None]
    cycles, cycles_error = frequency(deviations)
    size, size_error, settled = amplitude(deviations, cycles)
    period = samples * interval / cycles
    result["settled"][moving] = settled
    for name, column in [
        ("amplitude", size),
        ("amplitude_error", size_error),
        ("period", period),
        ("period_error", period * cycles_error / cycles),
    ]:
        result[name][moving[settled]] = column[settled]


def _shortest_period(memory: ArrayLike, epsilon: ArrayLike, size: Floats) -> Floats:
    """A bound under the model's periods. Samples cannot tell a faster cycle from its alias.

    A cycle outlasts the memory that delays it, and the time that steps of ε take to cross both
    the noise in m remembered moves and its own amplitude. Any memory in a mix may set the pace.
    """
    memory, epsilon = np.atleast_2d(memory), np.atleast_1d(epsilon)
    with np.errstate(divide="ignore", invalid="ignore"):
        own = np.fmax(memory, 4 / np.sqrt(memory) / epsilon[:, None])
        return np.asarray(np.fmax(np.fmin.reduce(own, axis=1), 10 * size / epsilon))
