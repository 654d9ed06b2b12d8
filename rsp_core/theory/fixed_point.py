"""The fixed point that belongs to a game's fully mixed equilibrium."""

import math
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from rsp_core.model.arrays import Floats
from rsp_core.model.game import Game
from rsp_core.model.replies import TIE
from rsp_core.theory.equations import Response, System
from rsp_core.theory.linear import Linear

_MOST_STEPS = 200
_ACCURACY = 1e-12
# A point this close to an edge belongs to an equilibrium on that edge.
_EDGE = 1e-9
# Rounding displaces a double root, which is often on an edge, by about 1e-8.
_DOUBLE = 1e-6
_SPREAD = [np.array(point) / 9 for point in product(range(1, 8), repeat=3) if sum(point) == 9]


class Equilibrium(NamedTuple):
    weights: Floats
    orientation: int  # −1 at a saddle of the best-reply dynamics, and otherwise 1.


class FixedPoint(NamedTuple):
    weights: Floats  # Of the whole population.
    linear: Linear


def mixed_equilibrium(game: Game) -> Equilibrium | None:
    """The weights against which all three moves earn the same, if unique and all above 0."""
    *others, paper = game.matrix
    u, v = ([x - y for x, y in zip(row, paper, strict=True)] for row in others)
    normal = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    total = sum(normal, Fraction(0))
    if not all(part * total > 0 for part in normal):
        return None
    return Equilibrium(np.array([float(part / total) for part in normal]), 1 if total > 0 else -1)


def find_fixed_point(system: System, equilibrium: Equilibrium) -> FixedPoint | None:
    """The interior fixed point of the equilibrium's kind that Newton's method reaches from it.

    With a short memory the point can lie far off, so failing that, the nearest from other starts.
    """
    responses = [group.response() for group in system.groups]
    for starts in [equilibrium.weights], _SPREAD:
        found = [
            point
            for start in starts
            if (point := _newton(system, responses, start, equilibrium.orientation))
        ]
        if found:
            return min(found, key=lambda point: np.abs(point.weights - equilibrium.weights).sum())
    return None


def _rest(responses: list[Response], weights: Floats) -> tuple[Floats, Floats, Floats]:
    """For each memory that sees these weights: where its own x rests, and its J and d there.

    J is the Jacobian in x̄ of dx/dt over ε. d = 1 − p_tie is the rate at which x is overwritten.
    """
    probability, derivative = map(
        np.array, zip(*(each(weights) for each in responses), strict=True)
    )
    dampings = np.maximum(probability[:, :TIE].sum(axis=1), _ACCURACY)
    own = probability[:, :2] / dampings[:, None]
    return own, derivative[:, :2] + own[:, :, None] * derivative[:, None, TIE], dampings


def _newton(
    system: System, responses: list[Response], weights: Floats, orientation: int
) -> FixedPoint | None:
    memory = system.longest
    # A short memory can hold the point many of a long one's steps away from the equilibrium.
    for _ in range(_MOST_STEPS * math.isqrt(memory // system.groups[0].memory)):
        own, jacobians, dampings = _rest(responses, weights)
        matrix = np.eye(2) - np.einsum("j,jab", system.shares / dampings, jacobians)
        determinant = matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]
        if abs(determinant) <= _ACCURACY or dampings.min() <= _ACCURACY:
            return None  # Fixed points are not isolated.
        rock, scissors = np.linalg.solve(matrix, system.shares @ own - weights[:2])
        step = np.array([rock, scissors, -rock - scissors])
        if np.abs(step).max() < _ACCURACY:
            weights = weights + step
            simple = determinant * orientation > _DOUBLE * np.abs(matrix).max()
            if weights.min() <= _EDGE or not simple:
                return None
            memories = [group.memory for group in system.groups]
            transforms = [group.transform for group in system.groups]
            slopes = _rest(responses, weights)[1:]
            return FixedPoint(weights, Linear(memories, system.shares, transforms, *slopes))
        # The response is flat beyond the noise in m moves, so a longer step would lose its way.
        reach = np.sqrt((weights + 1 / memory) / memory) / 2
        reach = np.where(step < 0, np.minimum(reach, weights / 2), reach)
        if reach.min() < _ACCURACY:
            return None
        weights = weights + step / max(1, (np.abs(step) / reach).max())
    return None
