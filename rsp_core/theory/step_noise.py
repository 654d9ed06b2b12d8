"""The noise in one agent's learning steps, which stays correlated while its memory turns over."""

import math

import numpy as np
from numpy.typing import NDArray
lazy import scipy

from rsp_core.model import values
from rsp_core.model.arrays import Floats
from rsp_core.model.game import Game
from rsp_core.model.replies import best_reply
from rsp_core.theory.equations import Complexes

# The torus takes about 3 kB for each remembered move.
MAX_MEMORY = 100_000
# Counts further than this many standard deviations from their mean have a chance under 1e-8.
_REACH = 6
_NEGLIGIBLE = 1e-17
_LAGS = 32


def check_memory(memory: int) -> None:
    values.whole("memory, for the theory of fluctuations,", memory, 1, MAX_MEMORY)


def step_covariances(game: Game, memory: int, weights: Floats) -> Floats:
    """C_k for k from 0 to m − 1: the covariance, in rock and scissors, of steps k updates apart.

    Two such memories share m − k moves, so C_k is the mean square of the step to be expected given
    those. That is a convolution, on a torus that holds all the likely counts of rock and scissors.
    """
    rocks, scissors = (_likely_counts(memory, weight) for weight in weights[:2])
    shape = len(rocks), len(scissors)
    directions = np.vstack([np.eye(3) - weights, np.zeros(3)])[:, :2].T  # A tie makes no step.
    steps = scipy.fft.rfft2(directions[:, best_reply(game, memory, rocks[:, None], scissors)])
    one_move = (
        weights[0] * np.exp(-2j * math.pi * scipy.fft.fftfreq(shape[0]))[:, None]
        + weights[1] * np.exp(-2j * math.pi * scipy.fft.rfftfreq(shape[1]))
        + weights[2]
    )

    modulus = np.abs(one_move)

    def several(moves: int) -> Complexes:
        """The transform of the counts in this many moves, most of which is negligible."""
        counting = modulus > _NEGLIGIBLE ** (1 / moves) if moves else True
        return np.asarray(np.power(one_move, moves, out=np.zeros_like(one_move), where=counting))

    def covariance(lag: int) -> Floats:
        expected = scipy.fft.irfft2(steps * several(lag).conj(), shape).reshape(2, -1)
        shared = scipy.fft.irfft2(several(memory - lag), shape).ravel()
        return np.asarray(expected * shared @ expected.T)

    # C_k falls as √k at first, but is smooth in the angle whose cosine is the shared fraction.
    angles = np.arccos(1 - np.arange(memory + 1) / memory)
    spaced = np.searchsorted(angles, np.linspace(0, angles[-1], _LAGS))
    lags = np.union1d(spaced, np.arange(min(memory, 8)))
    spline = scipy.interpolate.CubicSpline(angles[lags], [covariance(lag) for lag in lags.tolist()])
    return np.asarray(spline(angles[:-1]))


def spectrum(covariances: Floats, frequency: Floats) -> Floats:
    """S(ω) = C₀ + 2 Σ C_k Re (1 + iω)^−k, since updates k apart are a Gamma(k) time apart."""
    # With k = coarse + fine, the sum is a matrix product over √m powers of each kind.
    side = math.isqrt(len(covariances)) + 1
    blocks = np.zeros((side**2, 4))
    blocks[: len(covariances)] = covariances.reshape(-1, 4)
    exponents = -scipy.special.log1p(1j * frequency.reshape(-1, 1)) * np.arange(side)
    inner = np.exp(side * exponents) @ blocks.reshape(side, -1)
    total = np.einsum("wf,wfc->wc", np.exp(exponents), inner.reshape(-1, side, 4))
    return np.asarray(2 * total.real.reshape(*frequency.shape, 2, 2) - covariances[0])


def _likely_counts(memory: int, weight: float) -> NDArray[np.int64]:
    """The count that each place on a ring stands for."""
    reach = math.ceil(_REACH * math.sqrt(memory * weight * (1 - weight)) + _REACH)
    size = scipy.fft.next_fast_len(min(2 * reach, memory) + 1, real=True)
    least = max(0, min(round(memory * weight) - reach, memory + 1 - size))
    return np.asarray(least + (np.arange(size) - least) % size)
