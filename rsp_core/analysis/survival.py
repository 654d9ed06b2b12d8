"""How each memory fares under selection, as plain arrays. A row never affects another."""

import numpy as np
from numpy.typing import ArrayLike

from rsp_core.analysis.series import Measures
from rsp_core.model.arrays import Floats

LONG_NAMES = {
    "extinct": "whether the memory has no agents at the end",
    "extinction_time": "time of the first sample in which the memory has no agents",
    "long_run_share": "time average of the memory's share of the agents",
    "mean_score": "time average of the memory's score, while it has agents",
}


def blank(*shape: int) -> Measures:
    return {name: np.full(shape, False if name == "extinct" else np.nan) for name in LONG_NAMES}


def measure_survival(
    headcount: Floats, score: Floats, agents: ArrayLike, times: Floats, first_kept: int
) -> Measures:
    """Time passes along the last axis. Averages leave out the samples before `first_kept`."""
    gone = headcount == 0
    living = ~gone[..., first_kept:]
    # In order along a row, so that the sum does not depend on the array's layout.
    total = np.where(living, score[..., first_kept:], 0).cumsum(axis=-1)[..., -1]
    samples = living.sum(axis=-1)
    return {
        "extinct": gone[..., -1],
        "extinction_time": np.where(gone[..., -1], times[gone.argmax(axis=-1)], np.nan),
        "long_run_share": headcount[..., first_kept:].mean(axis=-1) / np.asarray(agents),
        "mean_score": total / np.where(samples, samples, np.nan),
    }
