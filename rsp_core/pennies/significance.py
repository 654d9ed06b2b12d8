"""Judging statistics against their surrogates, singly and as a family."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.pennies.statistics import COUNTS, STATISTICS, Array, Sums, axes

QUANTITIES = "observed", "chance", "chance_sd", "z", "p", "corrected_p"
_TIE = 1e-6  # Sums in single precision differ by less, if only their order does.
_TAIL = 0.05  # The share of samples from which the scale of the tail is taken.


def cells() -> dict[str, slice]:
    """Where each statistic lies among all their values."""
    places, end = {}, 0
    for statistic in STATISTICS:
        begin, end = end, end + (len(axes()[statistic.axis]) if statistic.axis else 1)
        places[statistic.name] = slice(begin, end)
    return places


class Family:
    """Tests that share one rate of false findings, by Westfall and Young's smallest p.

    Each surrogate stands for a whole experiment of coins. A test's corrected p is the share of
    those experiments in which some test is as extreme.
    """

    def __init__(self, shape: tuple[int, ...], samples: int) -> None:
        self.places = cells()
        size = max(place.stop for place in self.places.values())
        self.results = np.full((*shape, size, len(QUANTITIES)), np.nan)
        self.counts = np.zeros((*shape, len(COUNTS)), np.int64)
        self.extremes = np.full(samples, -np.inf)
        owners = [s for s in STATISTICS for _ in range(size)[self.places[s.name]]]
        self.tested = np.flatnonzero([bool(statistic.score) for statistic in owners])
        self.one_sided = np.array([owners[place].one_sided for place in self.tested])

    def add(self, index: tuple[int, ...], sums: Sums) -> None:
        real = Sums(sums.array[:, :1])
        self.counts[index] = [count(real).item() for _, count in COUNTS.values()]
        with np.errstate(divide="ignore", invalid="ignore"):
            value = np.concatenate([statistic.value(sums) for statistic in STATISTICS])
            score = np.concatenate([s.score(sums) for s in STATISTICS if s.score])
            defined = np.isfinite(value[:, 0])
            shifted = value.copy()
            for statistic in STATISTICS:
                if statistic.baseline:
                    level = statistic.baseline(sums)
                    shifted[self.places[statistic.name]] += level[0, 0] - level
            chance = _moments(shifted[:, 1:])
            score[~np.isfinite(score)] = 0
            mean, spread = _moments(score[:, 1:])
            z = np.where(spread > 0, (score[:, 0] - mean) / spread, np.nan)
            ranked = _rank(score, self.one_sided)
            units = {s.name: s.unit(real).item() for s in STATISTICS if s.unit}
        self.extremes = np.maximum(self.extremes, ranked.extremes)
        result = self.results[index]
        result[:, :3] = np.column_stack([value[:, 0], *chance])
        result[self.tested, 3:] = np.column_stack([z, ranked.p, ranked.real])
        for name, unit in units.items():
            place = self.places[name].start
            test = np.searchsorted(self.tested, place)
            excess = float(score[test, 0] - mean[test])
            result[place, 1:3] = value[place, 0] - unit * excess, unit * float(spread[test])
        result[~defined] = np.nan

    def finish(self) -> None:
        """Turn each test's extremeness into its corrected p."""
        real, samples = self.results[..., -1], len(self.extremes)
        beyond = samples - np.searchsorted(np.sort(self.extremes), real)
        real[...] = np.where(np.isnan(real), np.nan, beyond / samples)


def _moments(value: Array) -> tuple[Array, Array]:
    unknown, gaps = ~np.isfinite(value), value.copy()
    count = value.shape[1] - unknown.sum(axis=1, dtype=np.int32)
    gaps[unknown] = 0
    mean = gaps.sum(axis=1) / count
    gaps -= mean[:, None]
    gaps[unknown] = 0
    return mean, np.sqrt(np.vecdot(gaps, gaps) / count)


class _Ranked(NamedTuple):
    p: Array  # By test.
    real: Array  # The extremeness of sample 0, by test,
    extremes: Array  # and the greatest of each sample.


def _rank(score: Array, one_sided: NDArray[np.bool_]) -> _Ranked:
    """Extremeness is minus the number of samples that are as far out, plus a fraction.

    With more tests than samples, most samples come first in some test. The fraction orders those
    by how far they stand out of their own tails. All samples are treated alike, so it is exact.
    """
    samples = score.shape[1]
    distance = score - score.mean(axis=1, keepdims=True)
    np.abs(distance, out=distance, where=~one_sided[:, None])
    order = np.argsort(distance, axis=1)
    rising = distance.take(order + samples * np.arange(len(order))[:, None])
    fresh = np.diff(rising, axis=1, prepend=-np.inf) > _TIE * np.abs(score).max(axis=1)[:, None]
    first = np.maximum.accumulate(fresh * np.arange(samples), axis=1)  # Of the samples that tie.
    key = (first - samples).astype(np.float64)
    size = max(2, round(_TAIL * samples))
    tail = np.take_along_axis(rising, first[:, -size:], axis=1)
    tail = tail - tail[:, :1]
    key[:, -size:] += np.nan_to_num(tail / tail.sum(axis=1, keepdims=True)) / 2
    real, extremes = key[order == 0], np.full(samples, -np.inf)
    np.maximum.at(extremes, order.ravel(), key.ravel())
    return _Ranked(-np.floor(real) / samples, real, extremes)
