"""The fixed point that belongs to a game's fully mixed equilibrium."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from rsp_core.analysis.noise import Floats
from rsp_core.model.game import Game
from rsp_core.theory.equations import Equations, Response, drift

_MOST_STEPS = 200
_ACCURACY = 1e-12
# A point this close to an edge belongs to an equilibrium on that edge.
_EDGE = 1e-9
_SPREAD = [np.array(point) / 9 for point in product(range(1, 8), repeat=3) if sum(point) == 9]


class Equilibrium(NamedTuple):
    weights: Floats
    orientation: int  # −1 at a saddle of the best-reply dynamics, and otherwise 1.


class FixedPoint(NamedTuple):
    """A small departure grows as exp(λt) if λ/ε + damping = μ ĝ(λ), for μ among `gains`."""

    weights: Floats
    jacobian: Floats
    damping: float

    @property
    def gains(self) -> list[complex]:
        """The Jacobian's eigenvalues. Of a complex pair, the one above the real axis."""
        pair = np.linalg.eigvals(self.jacobian)
        # Rounding splits a double eigenvalue by about the root of the machine's precision.
        if abs(pair[0].imag) > 1e-7 * abs(pair[0]):
            return [complex(pair[0].real, abs(pair[0].imag))]
        return [complex(gain) for gain in pair.real]


def mixed_equilibrium(game: Game) -> Equilibrium | None:
    """The weights against which all three moves earn the same, if unique and all above 0."""
    *others, paper = game.matrix
    u, v = ([x - y for x, y in zip(row, paper, strict=True)] for row in others)
    normal = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    total = sum(normal, Fraction(0))
    if not all(part * total > 0 for part in normal):
        return None
    return Equilibrium(np.array([float(part / total) for part in normal]), 1 if total > 0 else -1)


def find_fixed_point(equations: Equations, equilibrium: Equilibrium) -> FixedPoint | None:
    """The interior fixed point of the equilibrium's kind that Newton's method reaches from it.

    With a short memory the point can lie far off, so failing that, the nearest from other starts.
    """
    response = equations.response()
    for starts in [equilibrium.weights], _SPREAD:
        found = [
            point
            for start in starts
            if (point := _newton(response, start, equations.memory))
            and _orientation(point.jacobian, point.damping) == equilibrium.orientation
        ]
        if found:
            return min(found, key=lambda point: np.abs(point.weights - equilibrium.weights).sum())
    return None


def _orientation(jacobian: Floats, damping: float) -> int:
    """The sign of det(J − d), or 0 where fixed points are not isolated."""
    (a, b), (c, d) = jacobian.tolist()
    determinant = (a - damping) * (d - damping) - b * c
    return int(np.sign(determinant)) if abs(determinant) > _ACCURACY else 0


def _newton(response: Response, weights: Floats, memory: int) -> FixedPoint | None:
    for _ in range(_MOST_STEPS):
        residual, jacobian, damping = drift(response, weights)
        if not _orientation(jacobian, damping):
            return None
        rock, scissors = np.linalg.solve(damping * np.eye(2) - jacobian, residual)
        step = np.array([rock, scissors, -rock - scissors])
        if np.abs(step).max() < _ACCURACY:
            weights = weights + step
            inside = weights.min() > _EDGE
            return FixedPoint(weights, *drift(response, weights)[1:]) if inside else None
        # The response is flat beyond the noise in m moves, so a longer step would lose its way.
        reach = np.sqrt((weights + 1 / memory) / memory) / 2
        reach = np.where(step < 0, np.minimum(reach, weights / 2), reach)
        if reach.min() < _ACCURACY:
            return None
        weights = weights + step / max(1, (np.abs(step) / reach).max())
    return None
