"""The five random streams of a seed, built on raw bits, which NumPy keeps stable."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

MEMORIES, PAIRINGS, COUNTS, COPIES, TIMES = range(5)
_DRAWS = 2**14
_LARGEST_MEAN = 2**24


def generator_state(seed: int, stream: int) -> NDArray[np.uint64]:
    """The words a, b, c and counter, each for eight SFC64 generators."""
    sequence = np.random.SeedSequence(seed, spawn_key=(stream,))
    return np.asarray(sequence.generate_state(32, np.uint64), np.uint64)


def pairing_counts(seed: int, mean: float, intervals: int) -> Iterator[NDArray[np.int64]]:
    """Poisson numbers of pairings for successive intervals, a block at a time."""
    generator = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(COUNTS,)))
    # A sum of Poisson numbers is one too, which keeps the table short for any mean.
    parts = math.ceil(mean / _LARGEST_MEAN)
    least, cumulative = _poisson_table(mean / parts)
    block = max(1, _DRAWS // parts)
    for begin in range(0, intervals, block):
        words = generator.random_raw((min(block, intervals - begin), parts))
        uniform = (words >> np.uint64(11)) * 2.0**-53
        yield (least + cumulative.searchsorted(uniform, side="right")).sum(axis=1)


@lru_cache(maxsize=32)
def _poisson_table(mean: float) -> tuple[int, NDArray[np.float64]]:
    """The distribution function, from ratios of neighbours: exp and log vary between machines."""
    mode, reach = int(mean), 20 + int(9 * math.sqrt(mean))
    least = max(0, mode - reach)
    below = np.cumprod(np.arange(mode, least, -1) / mean)[::-1]
    above = np.cumprod(mean / np.arange(mode + 1, mode + reach))
    cumulative = np.cumsum(np.concatenate([below, [1.0], above]))
    return least, cumulative / cumulative[-1]
