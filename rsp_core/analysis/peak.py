"""Finding the peak of a spectrum, if it has one. Frequencies are in Fourier bins."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy import special

from rsp_core.analysis.noise import TINY
from rsp_core.model.arrays import Floats

FEWEST_CYCLES = 4
FEWEST_SAMPLES_PER_CYCLE = 3
_BROAD = 0.2  # The relative half-width of a band that holds a noise-driven peak.
_WHITE_ALARM, _RED_ALARM = 1e-3, 5e-3
_LEAST_REACH = 6
_MOST_REACH = 0.6  # Relative to the centre: it keeps the second harmonic out.


class _Bands(NamedTuple):
    centre: NDArray[np.int64]
    reach: NDArray[np.int64]
    caution: Floats  # Turns a band's mean power into a lower confidence bound.


def _freedom(bins: NDArray[np.int64]) -> Floats:
    """Degrees of freedom of a band's mean power: a Hann window correlates neighbouring bins."""
    return np.asarray(2 * bins**2 / (bins + 8 / 9 * (bins - 1) + np.maximum(bins - 2, 0) / 18))


@lru_cache(maxsize=16)
def _bands(samples: int) -> _Bands:
    """Narrow bands at every bin, for sharp lines, and broad ones for noise-driven cycles."""
    narrow = np.arange(FEWEST_CYCLES, samples // FEWEST_SAMPLES_PER_CYCLE + 1)
    steps = np.arange(np.log(2 / _BROAD), np.log(narrow[-1]), 0.05)
    broad = np.unique(np.exp(steps).round()).astype(int)
    centre = np.concatenate([narrow, broad])
    reach = np.concatenate([np.ones_like(narrow), (_BROAD * broad).astype(int)])
    widths, which = np.unique(2 * reach + 1, return_inverse=True)
    freedom = _freedom(widths)
    return _Bands(centre, reach, (freedom / special.chdtri(freedom, 1e-6))[which])


class Peak(NamedTuple):
    centre: Floats  # NaN unless the band stands above the spectrum both below and above it.
    reach: Floats  # How far to either side the spectrum is worth smoothing.
    floor: Floats  # The mean power at higher frequencies.


def find_peak(power: Floats, samples: int) -> Peak:
    """Each row's strongest band."""
    bands = _bands(samples)
    total = np.pad(np.cumsum(power, axis=1), [(0, 0), (1, 0)])
    sums = total[:, bands.centre + bands.reach + 1] - total[:, bands.centre - bands.reach]
    best = (sums * (bands.caution / (2 * bands.reach + 1))).argmax(axis=1)
    rows, centre, width = np.arange(len(power)), bands.centre[best], 2 * bands.reach[best] + 1
    strength = sums[rows, best]

    def against(begin: NDArray[np.int64], end: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """A flank's mean power, and the chance of so strong a band at that level (an F test)."""
        level = np.maximum((total[rows, end] - total[rows, begin]) / (end - begin), TINY)
        return level, special.fdtrc(
            _freedom(width), _freedom(end - begin), strength / width / level
        )

    _, below = against(np.ones_like(centre), np.minimum(centre * 6 // 10, centre - 2) + 1)
    floor, above = against(
        np.maximum(centre * 14 // 10, centre + 2), np.full_like(centre, power.shape[1])
    )
    # In white noise any band could have been the strongest, and in red noise any below this one.
    stands_out = (above * bands.centre.max() / width < _WHITE_ALARM) & (
        below * centre / width < _RED_ALARM
    )
    # Over this many bins, a floor of white noise would move a line's centre by 0.03 of one.
    clear = np.maximum(0.18 * (strength / floor) ** (2 / 3), np.maximum(_LEAST_REACH, 1.5 * width))
    # Smoothing shifts a lopsided peak, so it narrows as more cycles make the noise smaller.
    most = centre * np.minimum(_MOST_REACH, centre**-0.2)
    return Peak(np.where(stands_out, centre, np.nan), np.minimum(clear, most), floor)
