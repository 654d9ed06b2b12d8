"""The two forms of dx/dt = ε [p(x̄) − (1 − p_tie(x̄)) x], where x̄ is the remembered mean of x.

In a mix, each memory has an x of its own, and remembers the mean over the whole population.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import scipy

from rsp_core.kernel.loader import compiled
from rsp_core.model.arrays import Floats
from rsp_core.model.game import MOVES, Game
from rsp_core.model.pivots import Pivots, pivots
from rsp_core.model.population import Memory, shares
from rsp_core.model.replies import TIE
from rsp_core.model.values import complaint

FORMS = ("agents", "paper")

type Complexes = NDArray[np.complex128]
# From three weights to the probabilities by reply, and their derivatives by (reply, weight).
type Response = Callable[[Floats], tuple[Floats, Floats]]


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


class System:
    """The equations of each memory that has a share of the population, ascending."""

    def __init__(self, shares: Mapping[Equations, float]) -> None:
        self.groups = sorted(filter(shares.get, shares), key=lambda group: group.memory)
        self.shares = np.array([shares[group] for group in self.groups])
        self.game, self.longest = self.groups[0].game, self.groups[-1].memory

    @classmethod
    def of(cls, memory: Memory, game: Game, form: str) -> System:
        return cls({Equations(m, game, form): share for m, share in shares(memory).items()})

    def __str__(self) -> str:
        return f"memory {', '.join(str(group.memory) for group in self.groups)} in game {self.game}"
