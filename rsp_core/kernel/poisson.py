"""The distribution of the number of pairings in an interval."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_LARGEST_MEAN = 2**24
_GUIDES = 2**10


class Table(NamedTuple):
    """A count is the sum of `parts` Poisson numbers, which keeps the table short for any mean."""

    least: int
    parts: int
    cumulative: NDArray[np.float64]  # From `least` on. It ends in 1.
    guide: NDArray[np.int64]  # Where to begin searching it, for each equal stretch of [0, 1).


@lru_cache(maxsize=32)
def table(mean: float) -> Table:
    """From ratios of neighbours, since exp and log vary between machines."""
    parts = math.ceil(mean / _LARGEST_MEAN)
    mean /= parts
    mode, reach = int(mean), 20 + int(9 * math.sqrt(mean))
    least = max(0, mode - reach)
    below = np.cumprod(np.arange(mode, least, -1) / mean)[::-1]
    above = np.cumprod(mean / np.arange(mode + 1, mode + reach))
    cumulative = np.cumsum(np.concatenate([below, [1.0], above]))
    cumulative /= cumulative[-1]
    guide = cumulative.searchsorted(np.arange(_GUIDES) / _GUIDES, side="right")
    return Table(least, parts, cumulative, guide.astype(np.int64))
