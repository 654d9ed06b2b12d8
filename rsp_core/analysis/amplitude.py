"""The amplitude of a cycle, its error, and whether it is still drifting.

The record is averaged in blocks of whole cycles, which removes the oscillation and leaves its
envelope. The cosine components of those averages show both its noise and any trend.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
lazy from scipy import fft

from rsp_core.analysis import noise
from rsp_core.model.arrays import Flags, Floats

_BLOCKS = 32
_FEWEST_BLOCKS = 4
# A transient must raise the log likelihood by this much. docs/measures.md gives the error rates.
_EVIDENCE = 5.0
# Smaller drifts, from end to end, are ignored. Both are relative to the signal's own variation.
_VARIANCE_TOLERANCE = 0.02
_MEAN_TOLERANCE = 0.5


def amplitude(deviations: Floats, cycles: Floats) -> tuple[Floats, Floats, Flags]:
    """Amplitude, its standard error and whether it has settled, for rows with mean zero.

    `cycles` is how many each row holds, or NaN if it does not oscillate.
    """
    samples = deviations.shape[1]
    squares = deviations**2
    variance = squares.mean(axis=1)
    units = np.maximum(np.nan_to_num(cycles, nan=samples / 2), _FEWEST_BLOCKS)
    per_block = np.where(np.isnan(cycles), np.maximum(1, units / _BLOCKS), np.ceil(units / _BLOCKS))
    counts = (units / per_block + 1e-9).astype(int)
    edges = np.minimum(np.outer(samples * per_block / units, np.arange(_BLOCKS + 1)), samples)
    envelope, level = _block_means(squares, edges), _block_means(deviations, edges)

    # The unfinished last cycle biases a sinusoid's variance by this much, on average over phases.
    uncertainty = np.nan_to_num(variance / (4 * np.pi * cycles)) ** 2
    drifting = np.zeros(len(deviations), bool)
    for count in np.unique(counts):
        rows = counts == count
        components = _components(envelope[rows, :count])
        uncertainty[rows] += noise.power_at_zero(components**2, _shapes(count), freedom=1)
        drifting[rows] = (_drift(components) > _VARIANCE_TOLERANCE * variance[rows]) | (
            _drift(_components(level[rows, :count])) > _MEAN_TOLERANCE * np.sqrt(variance[rows])
        )
    size = np.sqrt(2 * variance)
    return size, np.sqrt(uncertainty) / size, ~drifting


def _block_means(series: Floats, edges: Floats) -> Floats:
    """Means between edges that may fall inside a sample."""
    index: NDArray[np.int64] = np.minimum(edges.astype(int), series.shape[1] - 1)
    rows = np.arange(len(series))[:, None]
    totals = np.cumsum(series, axis=1)[rows, index] - (index + 1 - edges) * series[rows, index]
    return np.asarray(np.diff(totals, axis=1) / edges[:, 1:2])


def _components(blocks: Floats) -> Floats:
    """Cosine components, scaled so that white noise gives each the variance of the mean."""
    return np.asarray(fft.dct(blocks, norm="ortho", axis=1)[:, 1:] / np.sqrt(blocks.shape[1]))


@cache
def _shapes(blocks: int) -> Floats:
    """Spectra of noise that relaxes in up to a fifth of the record, alone or over white noise."""
    k = np.arange(1, blocks)
    corners = np.geomspace(5 / np.pi, 4 * _BLOCKS, 10)
    return np.array(
        [(1 - white) / (1 + (k / corner) ** 2) + white for corner in corners for white in (0, 0.1)]
    )


@cache
def _transients(blocks: int) -> Floats:
    """Components of drifts that span 1: decays from fast to nearly linear, and late growth."""
    time = np.linspace(0, 1, blocks)
    return _components(np.array([np.expm1(r * time) / np.expm1(r) for r in (-12, -4, -1, 1, 4)]))


def _drift(components: Floats) -> Floats:
    """The span of the likeliest transient, or 0 unless it explains far more than noise alone."""
    rows, blocks = np.arange(len(components)), components.shape[1] + 1
    shapes = _shapes(blocks)
    squares = noise.weighted_sums(components**2, shapes)
    best = noise.log_likelihood(squares, shapes, freedom=1).max(axis=1) + _EVIDENCE
    span = np.zeros(len(rows))
    for transient in _transients(blocks):
        overlap = noise.weighted_sums(components * transient, shapes)
        size = overlap / (transient**2 / shapes).sum(axis=1)
        fit = noise.log_likelihood(squares - size * overlap, shapes, freedom=1)
        likeliest = rows, fit.argmax(axis=1)
        span = np.where(fit[likeliest] > best, abs(size[likeliest]), span)
        best = np.maximum(best, fit[likeliest])
    return span
