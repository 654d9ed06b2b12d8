"""The two forms of dx/dt = ε [p(x̄) − (1 − p_tie(x̄)) x], where x̄ is the remembered mean of x."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from rsp_core.analysis.noise import Floats
from rsp_core.kernel.loader import compiled
from rsp_core.model.game import MOVES, Game
from rsp_core.model.pivots import Pivots, pivots
from rsp_core.model.replies import TIE
from rsp_core.model.values import complaint

FORMS = ("agents", "paper")

Complexes = NDArray[np.complex128]
# From three weights to the probabilities by reply, and their derivatives by (reply, weight).
Response = Callable[[Floats], tuple[Floats, Floats]]


class ConvergenceError(ArithmeticError):
    """A solver could not reach its accuracy, and so gives no answer."""


def check_form(form: object) -> str:
    if not (isinstance(form, str) and form in FORMS):
        raise ValueError(complaint("form", form, " or ".join(map(repr, FORMS))))
    return form


class Equations:
    """In the paper's form a tie counts for paper, and the newest move is one pairing old."""

    def __init__(self, memory: int, game: Game, form: str) -> None:
        self.memory, self.game, self.form = memory, game, form

    def __str__(self) -> str:
        return f"memory {self.memory} in game {self.game}"

    @property
    def stages(self) -> int:
        """How many of the moves have Gamma ages, of shapes from 1 up. Any other has the age 0."""
        return self.memory - (self.form == "agents")

    def transform(self, rate: ArrayLike) -> Complexes:
        """ĝ(λ), the Laplace transform of the ages, for λ other than 0."""
        rate = np.asarray(rate, complex)
        # NumPy's own log1p loses the real part of a small complex number.
        faded = -scipy.special.expm1(-self.stages * scipy.special.log1p(rate))
        return np.asarray((self.memory - self.stages + faded / rate) / self.memory)

    def compiled_response(self) -> Any:
        """A new instance, since each thread needs its own."""
        return compiled("_response").Response(*self._pivots)

    def response(self) -> Response:
        """Derivatives are along the weights on rock and on scissors, at the expense of paper."""
        sums = self.compiled_response()

        def evaluate(weights: Floats) -> tuple[Floats, Floats]:
            probability, slope = sums(weights)
            return probability, (slope[:2] - slope[2]).T

        return evaluate

    @cached_property
    def _pivots(self) -> Pivots:
        table = pivots(self.game, self.memory)
        if self.form == "paper":
            for replies in table.replies, table.without_scissors:
                replies[replies == TIE] = MOVES.index("paper")
        return table


def drift(response: Response, weights: Floats) -> tuple[Floats, Floats, float]:
    """For rock and scissors held at these weights: dx/dt over ε, its Jacobian J in x̄, and d.

    d = 1 − p_tie is the rate, over ε, at which a strategy is overwritten.
    """
    probability, derivative = response(weights)
    damping = probability[:TIE].sum()
    jacobian = derivative[:2] + np.outer(weights[:2], derivative[TIE])
    return probability[:2] - damping * weights[:2], jacobian, damping
