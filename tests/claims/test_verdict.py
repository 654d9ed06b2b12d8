from math import nan

import pytest

from rsp_core.claims.verdict import Claim, Value


@pytest.mark.parametrize(
    ("relation", "paper", "value", "error", "verdict"),
    [
        ("rounds to", "740", 740.4, 0, "holds"),
        ("rounds to", "740", 740.6, 0, "fails"),
        ("rounds to", "3.7e-4", 3.74e-4, 0, "holds"),
        ("rounds to", "3.7e-4", 3.76e-4, 0, "fails"),
        ("about", "0.1", 0.14, 0.001, "holds"),  # By its rounding.
        ("about", "0.10", 0.14, 0.001, "fails"),
        ("about", "1375", 1390, 5, "holds"),  # By 2%.
        ("about", "1375", 1390, 7, "undecided"),
        ("about", "1375", 1410, 5, "undecided"),
        ("about", "1375", 1340, 3, "fails"),
        ("about", "1375", 1375, 100, "undecided"),  # A poor measurement confirms nothing.
        ("exactly", "0", 0, 0, "holds"),
        ("exactly", "0", 0.01, 0.001, "fails"),
        ("above", "1", 1, 0, "fails"),
        ("above", "0", 0.3, 0.1, "holds"),
        ("below", "1", 1, 0, "fails"),
        ("below", "1", 0.9, 0.1, "undecided"),
        ("below", "1", nan, 0, "undecided"),
        ("below", "1", 5, nan, "undecided"),
    ],
)
def test_the_rule(relation, paper, value, error, verdict):
    assert Claim("", "", relation, paper, Value(value, error)).verdict == verdict
