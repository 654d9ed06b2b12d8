"""Checking single parameters. The Python calls and the config both come through here."""

import math
import reprlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

MAX_MEMORY = 1_000_000
MAX_AGENTS = 10_000_000
MAX_SEED = 2**63 - 1
MAX_RUNS = 10_000_000
MAX_SAMPLES = 1_000_000_000
MAX_PAIRINGS = 10**15
MIN_EPSILON = 1e-12


def plain(value: Any) -> Any:
    """Python's own numbers and lists, from those of NumPy, pandas or xarray."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    return value.tolist() if hasattr(value, "tolist") else value


def complaint(name: str, value: object, allowed: str) -> str:
    return f"{name} must be {allowed}, but is {reprlib.repr(plain(value))}"


def is_list(value: object) -> bool:
    """Whether `value` holds several values in a definite order."""
    value = plain(value)
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def number(name: str, value: object, allowed: str, test: Callable[[float], bool]) -> float:
    """A finite number that passes `test`. Text such as "1e-3" or "1/3" counts as its number."""
    value = plain(value)
    if isinstance(value, bool) or not isinstance(value, Real | Decimal | str):
        raise TypeError(complaint(name, value, allowed))
    try:
        result = float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except ValueError, ArithmeticError:
        raise ValueError(complaint(name, value, allowed)) from None
    if not (math.isfinite(result) and test(result)):
        raise ValueError(complaint(name, value, allowed))
    return result + 0.0  # Turns −0.0 into 0.0, so that both have one name in the store.


def whole(name: str, value: object, least: int, most: int) -> int:
    if type(value) is int and least <= value <= most:
        return value
    allowed = f"a whole number from {least:,} to {most:,}"
    value = plain(value)
    rounded = number(name, value, allowed, float.is_integer)
    # Beyond 2^53 a float has lost digits, so only an integer, or its text, is taken at its word.
    exact = isinstance(value, Integral) or (isinstance(value, str) and value.isdecimal())
    result = int(value) if exact else int(rounded)
    if not least <= result <= most or (not exact and abs(result) > 2**53):
        raise ValueError(complaint(name, value, allowed))
    return result


def seed(name: str, value: object) -> int:
    return whole(name, value, 0, MAX_SEED)


def positive(name: str, value: object) -> float:
    return number(name, value, "a number above 0", lambda x: x > 0)


def not_negative(name: str, value: object) -> float:
    return number(name, value, "a number from 0 up", lambda x: x >= 0)


def proportion(name: str, value: object) -> float:
    return number(name, value, "a number in [0, 1]", lambda x: 0 <= x <= 1)


def learning_rate(name: str, value: object) -> float:
    allowed = f"a number in [0, 1] (and at least {MIN_EPSILON:g}, unless 0)"
    return number(name, value, allowed, lambda x: x == 0 or MIN_EPSILON <= x <= 1)


def strategy(name: str, value: Any) -> tuple[float, float, float]:
    allowed = "three weights (rock, scissors, paper) in [0, 1] that sum to 1"
    if not is_list(value):
        raise TypeError(complaint(name, value, allowed))
    weights = [proportion(f"each weight in {name}", weight) for weight in plain(value)]
    if len(weights) != 3 or abs(sum(weights) - 1) > 1e-6:
        raise ValueError(complaint(name, value, allowed))
    return weights[0], weights[1], weights[2]


def distinct[T: Hashable](
    name: str, values: Iterable[Any], check: Callable[[str, Any], T]
) -> tuple[T, ...]:
    """The checked values of a list. A repeat would pass for an independent run, so is refused."""
    if isinstance(values, range) and values[MAX_RUNS:]:
        raise ValueError(complaint(name, values, f"at most {MAX_RUNS:,} values"))
    checked = tuple(check(name, value) for value in plain(values))
    if not checked:
        raise ValueError(complaint(name, values, "a value, or a list of at least one"))
    if len(set(checked)) < len(checked):
        repeated, count = Counter(checked).most_common(1)[0]
        raise ValueError(f"{name} lists {repeated} {count} times; each value may appear once")
    return checked
