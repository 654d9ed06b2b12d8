"""The maximum of one likelihood, and how far each parameter can stray from it."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri

from rsp_core.pennies.defaults import ALPHA
from rsp_core.pennies.models import Model

type Point = tuple[float, ...]
type Peak = tuple[float, Point]

_DROP = chdtri(1, ALPHA) / 2  # Of the log-likelihood, at the ends of an interval.
_SAME = 1e-4  # Peaks of so nearly the same height are one.
# A climb stops when it has so little left to gain: on a part of the trials, on all, and at last.
_ROUGH, _CLOSE, _EXACT = 0.1, 1e-3, 1e-8


def starting_points(model: Model, count: int, seed: int) -> list[Point]:
    """A Latin hypercube over the usual values. A whole parameter takes each of its values."""
    first = model.parameters[0]
    if first.whole:
        rest = [sum(parameter.usual) / 2 for parameter in model.parameters[1:]]
        return [(value, *rest) for value in range(int(first.allowed[0]), int(first.allowed[1]) + 1)]
    random = np.random.default_rng(seed)
    steps = {name: (random.permutation(count) + 0.5) / count for name in model.names}
    start = {p.name: np.interp(steps[p.name], (0, 1), p.usual) for p in model.parameters}
    if "lambda" in start:
        # Peaks crowd near λ = 1 and near η = 0, and the longer the trace, the smaller their η.
        start["lambda"] = 1 - (1 - steps["lambda"]) ** 2
        start["eta"] = start["eta"] ** 3 / 4 * np.sqrt(1 - start["lambda"] ** 2)
        long = np.arange(count) % 3 == 2
        start["lambda"][long] = 1 - 10 ** np.interp(steps["lambda"][long], (0, 1), (-0.8, -2.4))
        start["eta"][long] = np.interp(steps["eta"][long], (0, 1), (-0.1, 0.25))
    for rate, weight in [("alpha", "beta"), ("alpha_c", "beta_c")] if "alpha" in start else ():
        start[rate] **= 3  # Likewise: a slow rate goes with a large weight.
        limits = model.parameters[model.names.index(weight)].bounds
        start[weight] = np.clip(start[weight] / np.sqrt(start[rate]), *limits)
    if model.name in ("accumulating", "clipped"):
        start["n"] -= start["eta"] / 2  # At p = ½ the two terms cancel along n = −η/2.
    return list(zip(*(column.tolist() for column in start.values()), strict=True))


def find_peaks(
    stages: Sequence[Any], model: Model, starts: Sequence[Point], work: float
) -> Generator[float, None, list[Peak]]:
    """Yields shares of `work`. Returns the highest peaks first, and equals in their starts' order.

    `stages` are the likelihoods of ever more of the trials, and at last of all. A rule that never
    forgets has ever more and narrower peaks, so every second start follows its peak through them.
    """
    *parts, whole = stages
    held = 0 if model.parameters[0].whole else -1
    peaks: list[Peak] = []
    for index, start in enumerate(starts):
        for part in parts if index % 2 and "eta" in model.names else ():
            start = part.climb(start, held, _ROUGH)[1]
        peaks.append(whole.climb(start, held, _CLOSE))
        yield work / len(starts)
    floor = max(peaks)[0] - _DROP - 1
    peaks = [whole.climb(point, held, _EXACT) for height, point in peaks if height > floor]
    return sorted(peaks, key=lambda peak: -round(peak[0], 7))


def intervals(likelihood: Any, model: Model, peaks: Sequence[Peak]) -> list[tuple[float, float]]:
    """By profile likelihood. They span every peak that is nearly as high as the first."""
    floor = peaks[0][0] - _DROP
    whole = model.parameters[0].whole
    near = [peaks[0]]
    for peak in peaks[1:]:
        if peak[0] > floor and (whole or near[-1][0] - peak[0] > _SAME):
            near.append(peak)
    ends = []
    for slot, parameter in enumerate(model.parameters):
        low = min(point[slot] for _, point in near)
        high = max(point[slot] for _, point in near)
        for _, point in () if parameter.whole else near:
            profile = _Profile(likelihood, slot, point, floor, others_free=not whole)
            low, high = (
                profile.end(low, parameter.bounds[0]),
                profile.end(high, parameter.bounds[1]),
            )
        ends.append((low, high))
    return ends


class _Profile:
    """The likelihood along one parameter, at the best values of the others, around one peak."""

    def __init__(
        self, likelihood: Any, slot: int, peak: Point, floor: float, *, others_free: bool
    ) -> None:
        self.likelihood, self.slot, self.peak, self.floor = likelihood, slot, peak, floor
        self.others_free = others_free
        self.inside = peak

    def margin(self, value: float) -> float:
        """Climbs from the last point that was inside the interval."""
        point = (*self.inside[: self.slot], value, *self.inside[self.slot + 1 :])
        if self.others_free:
            height, point = self.likelihood.climb(point, self.slot, _SAME)
        else:
            height = self.likelihood.at(point)[0]
        if height > self.floor:
            self.inside = point
        return float(height - self.floor)

    def end(self, inner: float, bound: float) -> float:
        """Widen an interval that has reached `inner`, towards `bound`."""
        self.inside = self.peak
        if inner == bound or (margin := self.margin(inner)) <= 0:
            return inner
        step = (bound - inner) / 256
        while True:
            outer = inner + step if abs(step) < abs(bound - inner) else bound
            if (beyond := self.margin(outer)) <= 0:
                break
            if outer == bound:
                return bound
            inner, margin, step = outer, beyond, 3 * step
        # A climb depends on its start, so the ends keep the heights that were found for them.
        known = {inner: margin, outer: beyond}
        root = brentq(
            lambda x: known[x] if x in known else self.margin(x), inner, outer, xtol=abs(step) / 1e4
        )
        return float(root)


def correlation(likelihood: Any, model: Model, point: Point, names: tuple[str, str]) -> float:
    """Of two estimates, from Fisher's information. Parameters on a bound are taken as known."""
    if not set(names) <= set(model.names):
        return np.nan
    free = [
        slot
        for slot, (p, value) in enumerate(zip(model.parameters, point, strict=True))
        if p.name in names or p.bounds[0] < value < p.bounds[1]
    ]
    covariance = np.linalg.pinv(likelihood.at(point)[2][np.ix_(free, free)], hermitian=True)
    i, j = (free.index(model.names.index(name)) for name in names)
    scale = covariance[i, i] * covariance[j, j]
    return float(np.clip(covariance[i, j] / np.sqrt(scale), -1, 1)) if scale > 0 else np.nan
