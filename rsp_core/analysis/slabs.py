"""Walking through trajectories that may be larger than memory."""

from collections.abc import Iterator, Sequence

import numpy as np

_SLAB_NUMBERS = 2**21


def slabs(shape: Sequence[int], numbers_per_run: int) -> Iterator[tuple[int | slice, ...]]:
    """Indices that cover a grid of runs in row order, in pieces of bounded size or one run."""
    outer, size = list(shape), numbers_per_run
    if 0 in outer:
        return
    while outer and size * outer[-1] <= _SLAB_NUMBERS:
        size *= outer.pop()
    if not outer:
        yield ()
        return
    stride, length = max(1, _SLAB_NUMBERS // size), outer.pop()
    for index in np.ndindex(*outer):
        for begin in range(0, length, stride):
            yield *index, slice(begin, min(begin + stride, length))
