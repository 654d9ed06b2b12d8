from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

import rsp_core as rsp
from rsp_core.analysis.logistic import estimates


def by_bisection(hits, ages):
    """The likelihood's two equations, solved one inside the other."""

    def level(slope):
        reach = 50 + abs(slope) * ages.max()
        excess = lambda b: (hits - special.expit(b + slope * ages)).sum()  # noqa: E731
        return optimize.brentq(excess, -reach, reach, xtol=1e-13, maxiter=500)

    def moment(slope):
        return (hits - special.expit(level(slope) + slope * ages)) @ ages

    reach = 30 / np.diff(ages).min()
    return special.expit(level(optimize.brentq(moment, -reach, reach, xtol=1e-14, maxiter=500)))


@given(st.lists(st.tuples(st.booleans(), st.floats(0.01, 5)), min_size=1, max_size=40))
def test_the_fit_maximises_the_likelihood_or_takes_its_limit(observations):
    hits, gaps = map(np.array, zip(*observations, strict=True))
    ages = gaps.cumsum()
    ((logistic, counting),), (separated,) = estimates(hits[None], ages)
    assert separated == (list(hits) in (sorted(hits), sorted(hits, reverse=True)))
    assert counting == hits.mean()
    expected = float(hits[0]) if separated else by_bisection(hits, ages)
    assert logistic == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("where", [[1], [0, 2], [4998], [0, 4999], [*range(2500), 2501]])
def test_long_sequences_that_are_all_but_separated(where):
    hits, ages = np.isin(np.arange(5000), where), np.arange(5000.0)
    found, _ = estimates(np.array([hits, ~hits]), ages)
    expected = by_bisection(hits, ages)
    np.testing.assert_allclose(found[:, 0], [expected, 1 - expected], atol=1e-6)


def test_distributions_match_a_sum_over_every_sequence():
    memory, p0, p1, count = 8, 0.2, 0.6, 200_000
    hits = np.array(list(product([False, True], repeat=memory)))  # The oldest comes first.
    chances = p0 + (p1 - p0) * np.arange(1, memory + 1) / memory
    weights = np.where(hits, chances, 1 - chances).prod(axis=1)
    exact, separated = estimates(hits[:, ::-1], np.arange(memory, dtype=float))

    found = rsp.compare_estimators(memory=memory, p0=p0, p1=p1, sequences=count)
    mean, squares = weights @ exact, (exact - p1) ** 2
    rmse = np.sqrt(weights @ squares)
    assert (abs(found.mean_estimate - mean) < 3 * found.mean_estimate_error).all()
    assert (abs(found.rmse - rmse) < 3 * found.rmse_error).all()
    spreads = [weights @ (exact - mean) ** 2, weights @ (squares - rmse**2) ** 2 / (2 * rmse) ** 2]
    errors = [found.mean_estimate_error, found.rmse_error]
    np.testing.assert_allclose(errors, np.sqrt(spreads) / count**0.5, rtol=0.02)
    expected = count * weights[separated].sum()
    assert found.no_maximum == pytest.approx(expected, abs=3 * expected**0.5)
    for histogram, values in zip(found.probability, exact.T, strict=True):
        assert histogram.sum() == pytest.approx(1)
        bins = np.rint(values * memory).astype(int)
        np.testing.assert_allclose(histogram, np.bincount(bins, weights), atol=0.004)


@pytest.mark.parametrize("chance", [0, 1])
def test_certain_sequences_have_no_maximum_and_no_error(chance):
    found = rsp.compare_estimators(memory=3, p0=chance, p1=chance, sequences=10)
    assert (found.no_maximum, *found.rmse, *found.rmse_error) == (10, 0, 0, 0, 0)


@pytest.mark.parametrize("bad", [{"p1": 1.5}, {"memory": [5]}, {"sequences": 10**11}, {"seed": -1}])
def test_bad_trials_are_named(bad):
    with pytest.raises((ValueError, TypeError), match=next(iter(bad))):
        rsp.compare_estimators(**{"memory": 5, "p0": 0.1, "p1": 0.2, **bad})


def test_estimates_from_an_agents_memory(simulate):
    runs = simulate(memory=[30, 10], follow=[2, 5], duration=200)
    found = rsp.estimate(runs, move="scissors").estimate
    place = {"memory": 10, "agent": 5, "sample": 60}
    own = runs.sel(place).dropna("recency")
    hits, ages = (own.remembered_move == 1).values, (own.time - own.remembered_time).values
    np.testing.assert_allclose(found.sel(place), [by_bisection(hits, ages), hits.mean()], atol=1e-6)
    assert found.sel(sample=0).isnull().all(["memory", "agent"]).values.tolist() == [True, False]
    assert found.sel(memory=30, sample=60).isnull().all()  # That run has ended.
    one = rsp.estimate(runs.sel(place), move="scissors").estimate
    np.testing.assert_allclose(one, found.sel(place))
    with pytest.raises(ValueError, match="follow="):
        rsp.estimate(simulate())
