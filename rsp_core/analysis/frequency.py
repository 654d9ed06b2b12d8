"""The frequency of the dominant oscillation, and its error, in cycles per record."""

import numpy as np
from numpy.typing import NDArray
lazy from scipy import fft

from rsp_core.analysis import noise, peak
from rsp_core.model.arrays import Floats

_LAGS = np.arange(1, 13)
# Spectra of the noise in frequency, at the components 2·lag. A wandering phase gives a flat one,
# a wandering amplitude a falling one, and noise added to the signal one that rises as k² + 4/7
# (the constant comes from the Hann window).
_SHAPES = np.array(
    [
        *(1 + added * 7 * _LAGS**2 for added in (0, 0, 0.01, 0.1, 1)),
        *(0.2 + 0.8 / (1 + (_LAGS / corner) ** 2) for corner in (0.5, 1, 2, 4)),
    ],
    dtype=float,
)


def frequency(deviations: Floats) -> tuple[Floats, Floats]:
    """For rows with mean zero. Both results are NaN where no oscillation stands out."""
    rows, samples = deviations.shape
    value, error = np.full((2, rows), np.nan)
    if samples < peak.FEWEST_CYCLES * peak.FEWEST_SAMPLES_PER_CYCLE:
        return value, error

    # Padding by a few percent reaches a length that transforms quickly.
    length = fft.next_fast_len(samples, real=True)
    window = np.sin(np.pi * (np.arange(samples) + 0.5) / samples) ** 2
    spectrum = fft.rfft(deviations * window, length, axis=1)
    power = spectrum.real**2 + spectrum.imag**2
    found = peak.find_peak(power, length)

    # A row needs bins up to about twice its peak. Its bits must not depend on the other rows.
    needed = 2 ** np.ceil(np.log2(2 * found.centre + 2 * len(_LAGS)))
    for bins in np.unique(needed[np.isfinite(needed)]).astype(int):
        group = needed == bins
        value[group], error[group] = _refine(
            spectrum[group, :bins], power[group, :bins], peak.Peak(*(x[group] for x in found))
        )
    return value * samples / length, error * samples / length


def _refine(
    spectrum: NDArray[np.complex128], power: Floats, found: peak.Peak
) -> tuple[Floats, Floats]:
    """The mode of the smoothed spectrum, with the sandwich estimate of its error."""
    centre, reach, floor = found
    bins = np.arange(power.shape[1])
    for _ in range(8):
        z = np.clip((bins - centre[:, None]) / reach[:, None], -1, 1)
        inside = 1 - z**2
        pull = z * inside**2  # The slope of the triweight kernel.
        # Newton's method, held to short steps uphill where the spectrum is nearly flat.
        curvature = np.maximum(
            (power * inside * (1 - 5 * z**2)).sum(axis=1), 0.1 * (power * inside**2).sum(axis=1)
        )
        centre = centre + reach * np.clip((power * pull).sum(axis=1) / curvature, -0.1, 0.1)

    # Σ pull·power is a sum over time. These are the slow Fourier components of its terms.
    counts = np.clip(0.3 * reach, 2, len(_LAGS)).astype(int)
    components = np.zeros((len(power), counts.max()))
    for lag in _LAGS[: counts.max()]:
        terms = pull[:, lag:-lag] * spectrum[:, 2 * lag :] * spectrum[:, : -2 * lag].conj()
        components[:, lag - 1] = abs(terms.sum(axis=1) / curvature) ** 2
    variance = np.empty(len(power))
    for count in np.unique(counts):
        rows = counts == count
        variance[rows] = noise.power_at_zero(
            components[rows, :count], _SHAPES[:, :count], freedom=2
        )
    # The floor's own share, which a steeply rising shape would hide. 35/18 is the window's factor.
    from_floor = 35 / 18 * (floor / curvature) ** 2 * (pull**2).sum(axis=1)
    return centre, reach * np.sqrt(variance + from_floor)
