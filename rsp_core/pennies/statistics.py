"""The study's statistics, from sums over trials. docs/pennies_analyses.md defines them.

Sums go by (row, sample). Sample 0 is the real play and the rest are surrogates. Sums add, so the
same formulas serve one sequence, a player and a group.
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.loader import compiled

type Array = NDArray[np.float64]

_NOTHING = 1e-4  # So small a share of a cue is rounding error.
SWITCH_VARIATION = 0.25  # The variance of two choices that differ.


@cache
def rows() -> dict[str, slice]:
    """The kernel's rows, and three that count choices against a fair coin's."""
    sizes = {**compiled("_surrogates").fields, "trials": 1, "ones": 1, "imbalance": 1}
    ends = accumulate(sizes.values())
    return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}


@cache
def axes() -> dict[str, list[int]]:
    kernel = compiled("_surrogates")
    return {
        "length": kernel.lengths,
        "lag": list(range(1, kernel.lags + 1)),
        "offset": list(range(-kernel.reach, kernel.reach + 1)),
    }


class Sums:
    def __init__(self, array: Array) -> None:
        self.array = array
        self._regressions: dict[str, tuple[Array, Array]] = {}

    @classmethod
    def zeros(cls, samples: int) -> Sums:
        return cls(np.zeros((rows()["imbalance"].stop, samples)))

    def __getitem__(self, name: str) -> Array:
        return self.array[rows()[name]]

    def before(self, name: str) -> Array:
        """At the offset −1."""
        return self[name][axes()["offset"].index(-1), None]

    def regression(self, cue: str) -> tuple[Array, Array]:
        """The sums of cue × surprise and of cue², once the drift is taken out of both.

        The first is made of fair bets on a coin, whatever its opponent does. They are kept,
        so ask only once all is added.
        """
        if cue not in self._regressions:
            product, square, overlap, response, drift = (self[cue][i::5] for i in range(5))
            share = np.where(drift > 0, overlap / drift, 0)
            rest = square - share * overlap
            rest[rest <= _NOTHING * square] = np.nan
            self._regressions[cue] = product - share * response, rest
        return self._regressions[cue]

    def response(self, cue: str) -> Array:
        return _score(*self.regression(cue))

    def spread(self, cue: str) -> Array:
        return np.sqrt(self.regression(cue)[1])

    def over_lags(self) -> tuple[Array, Array]:
        product, square = self.regression("kernel")
        return product.sum(axis=0)[None], np.nansum(square, axis=0)[None]


class Statistic(NamedTuple):
    name: str
    analysis: int
    long_name: str
    axis: str | None
    value: Callable[[Sums], Array]
    score: Callable[[Sums], Array] | None  # What is tested, if anything.
    # The value's change for a unit of score. Where this is given, chance follows from the score,
    # since the value's own surrogates would leave out how an opponent answers the player.
    unit: Callable[[Sums], Array] | None = None
    baseline: Callable[[Sums], Array] | None = None  # A level that chance takes from the player.
    one_sided: bool = False


def _score(product: Array, square: Array) -> Array:
    score: Array = product / np.sqrt(square)
    return score


def _variance(s: Sums) -> Array:
    return s["boxcar_square"] / s["windows"]


def _bias(s: Sums) -> Array:
    return np.sqrt(s["imbalance"] / s["trials"])


def _autocorrelation(s: Sums) -> Array:
    return s["lagged"] / s["lagged_variance"]


def _rotation(s: Sums) -> Array:
    speed: Array = s["area"] / (2 * np.sqrt(s["own_square"] * s["other_square"]))
    return speed


STATISTICS = (
    Statistic(
        "fluctuation",
        1,
        "standard deviation of the policy",
        "length",
        lambda s: np.sqrt(_variance(s)),
        lambda s: np.cbrt(_variance(s)),  # Nearly symmetric, as a test of both tails needs.
    ),
    Statistic("bias", 2, "distance of the share of 1s from ½", None, _bias, _bias, one_sided=True),
    Statistic(
        "autocorrelation",
        3,
        "autocorrelation of choices",
        "lag",
        _autocorrelation,
        _autocorrelation,
    ),
    Statistic(
        "income",
        4,
        "share of wins around a switch",
        "offset",
        lambda s: s["switches_and_wins"] / s["switches"],
        None,
        baseline=lambda s: s.before("wins") / s["pairs"],
    ),
    Statistic(
        "income_before_switch",
        4,
        "share of wins on the trial before a switch",
        None,
        lambda s: s.before("switches_and_wins") / s.before("switches"),
        lambda s: s.response("income"),
        lambda s: s.spread("income") / s.before("switches"),
    ),
    Statistic(
        "variation",
        5,
        "choice variation around a win",
        "offset",
        lambda s: SWITCH_VARIATION * (s["switches_and_wins"] / s["wins"])[::-1],
        None,
        baseline=lambda s: SWITCH_VARIATION * s.before("switches") / s["pairs"],
    ),
    Statistic(
        "variation_after_win",
        5,
        "choice variation on the trial after a win",
        None,
        lambda s: SWITCH_VARIATION * s.before("switches_and_wins") / s.before("wins"),
        lambda s: s.response("income"),
        lambda s: SWITCH_VARIATION * s.spread("income") / s.before("wins"),
    ),
    Statistic(
        "wsls",
        6,
        "share of win-stay-lose-switch",
        None,
        lambda s: s["followed"] / s["pairs"],
        lambda s: s.response("wsls"),
        lambda s: s.spread("wsls") / s["pairs"],
    ),
    Statistic(
        "balanced_wsls",
        6,
        "share of win-stay-lose-switch where p = ½",
        None,
        lambda s: s["balanced_followed"] / s["balanced_pairs"],
        lambda s: s.response("balanced"),
        lambda s: s.spread("balanced") / s["balanced_pairs"],
    ),
    Statistic(
        "covariance",
        7,
        "covariance of reward × eligibility with the later change in p",
        None,
        lambda s: s.over_lags()[0] / s["kernel_pairs"],
        lambda s: _score(*s.over_lags()),
    ),
    Statistic(
        "kernel",
        7,
        "change in p per unit of earlier reward × eligibility",
        "lag",
        lambda s: np.divide(*s.regression("kernel")),
        lambda s: s.response("kernel"),
    ),
    Statistic(
        "rotation", 8, "rotation of the pair, in radians a trial", "length", _rotation, _rotation
    ),
)
ROTATION_ROWS = "area", "own_square", "other_square"

COUNTS: dict[str, tuple[str, Callable[[Sums], Array]]] = {
    "trials": ("trials played", lambda s: s["trials"]),
    "ones": ("choices of 1", lambda s: s["ones"]),
    "wins_followed": ("wins with a next trial", lambda s: s.before("wins")),
    "stay_after_win": (
        "repeats after a win",
        lambda s: s.before("wins") - s.before("switches_and_wins"),
    ),
    "losses_followed": ("losses with a next trial", lambda s: s["pairs"] - s.before("wins")),
    "stay_after_loss": (
        "repeats after a loss",
        lambda s: (
            s["pairs"] - s.before("wins") - s.before("switches") + s.before("switches_and_wins")
        ),
    ),
    "balanced_trials": ("trials where p = ½", lambda s: s["balanced_pairs"]),
}
