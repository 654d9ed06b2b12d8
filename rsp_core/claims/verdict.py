"""A claim, and the one rule that judges them all."""

import math
from decimal import Decimal
from typing import Literal, NamedTuple

_ERRORS = 2
_ABOUT = 0.02
RULE = f"""The paper's statement allows a range of values. “Rounds to” allows half a unit of the
last printed digit, “about” allows that or {_ABOUT:.0%}, whichever is more, “exactly” allows
nothing else, and “above” and “below” allow everything on that side. A claim holds if our value,
give or take {_ERRORS} standard errors, lies wholly inside that range. It fails if it lies wholly
outside, and is otherwise undecided. Values from theory or exact sums have an error of 0."""

Relation = Literal["rounds to", "about", "exactly", "above", "below"]


class Value(NamedTuple):
    """Ours, with its standard error."""

    value: float
    error: float


class Claim(NamedTuple):
    where: str
    quantity: str
    relation: Relation
    paper: str  # As printed, since its digits set the tolerance.
    ours: Value

    @property
    def allowed(self) -> tuple[float, float]:
        paper = float(self.paper)
        rounding = 10.0 ** int(Decimal(self.paper).as_tuple().exponent) / 2
        slack = max(rounding, _ABOUT * abs(paper))
        return {
            "rounds to": (paper - rounding, paper + rounding),
            "about": (paper - slack, paper + slack),
            "exactly": (paper, paper),
            "above": (math.nextafter(paper, math.inf), math.inf),
            "below": (-math.inf, math.nextafter(paper, -math.inf)),
        }[self.relation]

    @property
    def verdict(self) -> str:
        """Undecided also if our value or its error is NaN."""
        low, high = self.allowed
        least, most = (self.ours.value + side * _ERRORS * self.ours.error for side in (-1, 1))
        if low <= least and most <= high:
            return "holds"
        return "fails" if most < low or least > high else "undecided"
