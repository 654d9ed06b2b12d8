"""The variance of an average over correlated noise, from its lowest Fourier components.

An average is the component at frequency zero. Its neighbours are nearly independent and normal,
so each candidate shape of spectrum has a likelihood, and extrapolates to zero in its own way.
Data are by (row, component), shapes by (shape, component), and fits by (row, shape).
"""

import numpy as np
lazy from scipy import special

from rsp_core.model.arrays import Floats

TINY = 1e-200


def weighted_sums(terms: Floats, shapes: Floats) -> Floats:
    """Σ terms / shape. Unlike BLAS, einsum gives a row the same bits whatever surrounds it."""
    return np.asarray(np.einsum("rk,sk->rs", terms, 1 / shapes))


def log_likelihood(squares: Floats, shapes: Floats, freedom: int) -> Floats:
    """With the scale fitted. `squares` are weighted sums of terms with `freedom` degrees each."""
    misfit = shapes.shape[1] * np.log(np.maximum(squares, TINY)) + np.log(shapes).sum(axis=1)
    return np.asarray(-freedom / 2 * misfit)


def power_at_zero(power: Floats, shapes: Floats, freedom: int) -> Floats:
    """Average the extrapolations of shapes that equal 1 at zero, weighted by their likelihood."""
    squares = np.maximum(weighted_sums(power, shapes), TINY)
    weights = special.softmax(log_likelihood(squares, shapes, freedom), axis=1)
    # Dividing by less than the count allows for the scale's being estimated from few terms.
    count = shapes.shape[1] - 2 / freedom
    return np.asarray(np.exp((weights * np.log(squares)).sum(axis=1)) / count)
