"""The matrices of Radau collocation with even steps, for the delay equations.

Within a step, x is the polynomial through its beginning and the Radau nodes. The remembered mean at
a node is then a fixed linear combination of this step's points and of earlier ones.
"""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre, polynomial
lazy import scipy

from rsp_core.kernel.loader import compiled
from rsp_core.model.arrays import Floats

# The share of the oldest move's Gamma distribution that is dropped at either end.
_TAIL = 1e-16
_QUADRATURE = 56
_GUESS_DEGREE = 5
_CHUNK = 512


class Scheme(NamedTuple):
    advance: Floats  # From drifts at the nodes, to their movement since the step began.
    guess: Floats  # From a step's points, to the next step's nodes.
    powers: Floats  # From a step's points, to its coefficients on [−1, 1].
    present: Floats  # From a step's points, to their share of the remembered mean at its nodes.
    held: int  # This many steps before it are still remembered in full,
    whole: Floats  # each with these weights on its points,
    fading: Floats  # and the steps before those have a matrix each.


class Stretch(NamedTuple):
    """What shorter steps leave to longer ones."""

    latest: Floats  # As differences from the start, by (step, point, move), the newest last.
    step: float
    end: float


class _Step(NamedTuple):
    points: Floats
    to_legendre: Floats
    integral: Floats
    guess: Floats
    powers: Floats

    def basis(self, places: Floats) -> Floats:
        """Each point's Lagrange polynomial, along a new last axis."""
        vandermonde = legendre.legvander(2 * places - 1, len(self.points) - 1)
        return np.asarray(vandermonde @ self.to_legendre)


def scheme(memory: int, stages: int, epsilon: float, step: float) -> Scheme:
    shape = _step()
    # The decay −εx is solved for exactly, so that a step may be far longer than 1/ε.
    integral = epsilon * step * shape.integral
    advance = np.linalg.solve(np.eye(len(integral)) + integral, integral).astype(float)
    return Scheme(advance, shape.guess, shape.powers, *_memory(memory, stages, step))


def age_range(stages: int) -> tuple[float, float]:
    """The least and the greatest age that the oldest move can be expected to have."""
    if not stages:
        return 0, 0
    return scipy.special.gammaincinv(stages, _TAIL), scipy.special.gammainccinv(stages, _TAIL)


def inherited(
    memory: int, stages: int, past: list[Stretch], now: float, step: float, count: int
) -> Floats:
    """The past's share of the remembered mean in the coming steps, by (step, node, move)."""
    reach = min(count, math.ceil(age_range(stages)[1] / step)) if past else 0
    nodes = step * np.add.outer(np.arange(reach), _step().points[1:])
    total = np.zeros((*nodes.shape, 3))
    for latest, short, end in past:
        begun = np.add.outer(nodes, now - end + short * np.arange(len(latest), 0, -1))
        total += np.einsum("snlp,lpm->snm", _shares(memory, stages, short, begun), latest)
    return total


@cache
def _step() -> _Step:
    count = compiled("_delay").nodes
    nodes = np.append(scipy.special.roots_jacobi(count - 1, 1, 0)[0], 1)
    points = np.append(-1, nodes)
    primitives = legendre.legval(nodes, legendre.legint(np.eye(count), lbnd=-1)).T
    fit = np.linalg.pinv(legendre.legvander(points, _GUESS_DEGREE))
    return _Step(
        (points + 1) / 2,
        np.linalg.inv(legendre.legvander(points, count)),
        primitives @ np.linalg.inv(legendre.legvander(nodes, count - 1)) / 2,
        legendre.legvander(nodes + 2, _GUESS_DEGREE) @ fit,
        np.linalg.inv(polynomial.polyvander(points, count)),
    )


@cache
def _gauss() -> tuple[Floats, Floats]:
    places, weights = legendre.leggauss(_QUADRATURE)
    return (places + 1) / 2, weights / 2


@lru_cache(maxsize=16)
def _memory(memory: int, stages: int, step: float) -> tuple[Floats, int, Floats, Floats]:
    young, old = age_range(stages)
    held = max(0, math.floor(young / step) - 1)
    lags = np.append(0, np.arange(held + 1, math.ceil(old / step) + 1))
    nodes, (places, weights) = _step().points[1:], _gauss()
    matrices = _shares(memory, stages, step, step * np.add.outer(lags, nodes))
    matrices[0, :, 1:] += np.eye(len(nodes)) * (memory - stages) / memory
    return matrices[0], held, weights @ _step().basis(places) * step / memory, matrices[1:]


def _shares(memory: int, stages: int, step: float, begun: Floats) -> Floats:
    """The weight in the remembered mean of each point of a step that began this long ago.

    The density of ages is 1/m times the chance that the oldest move is older still.
    """
    shape, (places, weights) = _step(), _gauss()
    young, old = age_range(stages)
    shares, begun_at = np.zeros((begun.size, len(shape.points))), begun.reshape(-1, 1)
    for limits in (0, young), (young, old):
        first, last = np.clip(begun_at - step, *limits), np.clip(begun_at, *limits)
        overlapping = np.flatnonzero(last > first)
        for rows in np.array_split(overlapping, 1 + len(overlapping) // _CHUNK):
            width = last[rows] - first[rows]
            ages = first[rows] + width * places
            mass = width * weights * scipy.special.gammaincc(stages, ages) / memory
            shares[rows] += (mass[:, None] @ shape.basis((begun_at[rows] - ages) / step))[:, 0]
    return shares.reshape(*begun.shape, len(shape.points))
