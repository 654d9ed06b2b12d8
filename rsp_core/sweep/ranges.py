"""Ranges in the config, such as {from: 1, to: 10, points: 32}."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, cast

import numpy as np
from pydantic import Field

from rsp_core.model import values
from rsp_core.sweep.schema import Section


class Range(Section):
    first: Any = Field(alias="from")
    last: Any = Field(alias="to")
    points: Any = None
    step: Any = None
    scale: Literal["linear", "log"] = Field("linear", description="linear or log")


def expand(name: str, value: object, *, whole: bool) -> object:
    """The values of a range, both ends included, or of a list that holds ranges.

    Anything else is returned as it is.
    """
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        joined: list[object] = []
        for item in value:
            part = expand(name, item, whole=whole) if isinstance(item, dict) else [item]
            joined += cast(list[object], part)
            if len(joined) > values.MAX_RUNS:
                raise ValueError(f"{name} has over {values.MAX_RUNS:,} values, which is the limit")
        return joined
    if not isinstance(value, dict):
        return value
    what = f"the range of {name}"
    spec = Range.read(what, value)
    first, last = _exact(f"`from` in {what}", spec.first), _exact(f"`to` in {what}", spec.last)
    if spec.points is not None and spec.step is not None:
        raise ValueError(f"{what} has both `points` and `step`; give one")
    if spec.points is None and spec.scale == "log":
        raise ValueError(f"{what} needs `points`, since it has `scale: log`")

    if spec.points is not None:
        count = values.whole(f"`points` in {what}", spec.points, 2, values.MAX_RUNS)
        if spec.scale == "log":
            return _geometric(what, first, last, count, whole)
        return _even(first, (last - first) / (count - 1), count)

    if spec.step is None and not whole:
        raise ValueError(f"{what} needs `points` or `step`")
    step = Fraction(1) if spec.step is None else _exact(f"`step` in {what}", spec.step)
    if step == 0 or (last - first) / step < 0:
        raise ValueError(f"{what} never gets from {spec.first} to {spec.last} in steps of {step}")
    count = math.floor((last - first) / step) + 1
    if count > values.MAX_RUNS:
        raise ValueError(f"{what} has {count:,} values; the limit is {values.MAX_RUNS:,}")
    return _even(first, step, count)


def _exact(name: str, value: object) -> Fraction:
    """The decimal that was typed, so that steps of 0.1 reach 0.3 and not its neighbour."""
    approximate = values.number(name, value, "a finite number", math.isfinite)
    return Fraction(value if isinstance(value, int) else repr(approximate))


def _even(first: Fraction, step: Fraction, count: int) -> Sequence[float]:
    scale = math.lcm(first.denominator, step.denominator)
    begin, stride = int(first * scale), int(step * scale)
    return [k if scale == 1 else k / scale for k in (begin + i * stride for i in range(count))]


def _geometric(what: str, first: Fraction, last: Fraction, count: int, whole: bool) -> list[float]:
    if min(first, last) <= 0:
        raise ValueError(f"{what} has `scale: log`, so `from` and `to` must be above 0")
    points = np.geomspace(float(first), float(last), count).tolist()
    # Twelve digits hide the last bits of pow(), which differ between machines.
    return [round(point) if whole else float(f"{point:.12g}") for point in points]
