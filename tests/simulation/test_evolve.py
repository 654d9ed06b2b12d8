from itertools import product

import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp

VARIABLES = "weight", "headcount", "score"
FIGURE_7 = {"population": {10: 199, 100: 1}, "epsilon": 0.01, "rho": 1e-3, "kappa": 1e-3}


def test_every_list_is_a_dimension_and_each_run_equals_itself_alone(evolve):
    lists = {
        "population": [{12: 3, 4: 9}, {4: 2, 7: 5, 30: 0}],
        "epsilon": [0.1, 1e-5],
        "payoffs": [(2, 1, 1), (1, 1, 1)],
        "rho": [0.5, 0.01],
        "kappa": [0, 0.05],
        "seed": [3, 1],
    }
    runs = evolve(**lists, interval=5, workers=2)
    dimensions = "mix", "epsilon", "game", "rho", "kappa", "seed"
    assert runs.headcount.dims == runs.score.dims == (*dimensions, "time", "memory")
    assert runs.weight.dims == (*dimensions, "time", "move")
    assert runs.mix.values.tolist() == ["4:9,12:3", "4:2,7:5,30:0"]
    assert runs.memory.values.tolist() == [4, 7, 12, 30]
    assert all(variable.attrs["long_name"] for variable in runs.variables.values())
    for place in product(range(2), repeat=6):
        alone = evolve(**{k: lists[k][i] for k, i in zip(lists, place, strict=True)}, interval=5)
        one = runs.isel(dict(zip(dimensions, place, strict=True))).sel(memory=alone.memory)
        for name in VARIABLES:
            np.testing.assert_array_equal(one[name], alone[name])


def test_times_and_epsilon_m2_follow_each_populations_longest_memory(evolve):
    mixes = [{4: 5, 8: 5}, {4: 10, 20: 0}]
    runs = evolve(population=mixes, epsilon=None, epsilon_m2=4, duration=None, periods=2)
    assert runs.epsilon.values.tolist() == [4 / 64, 4 / 400]
    assert runs.interval.values.tolist() == [2, 5]
    assert runs.time.max("sample").values.tolist() == [104, 410]
    total = runs.headcount.sum("memory", skipna=False)
    np.testing.assert_array_equal(total, runs.time * 0 + 10)


def test_a_longer_run_extends_a_shorter_one(evolve):
    short = evolve()
    xr.testing.assert_identical(evolve(duration=777).sel(time=short.time), short)


def test_head_counts_sum_to_the_population_and_the_extinct_have_no_score(evolve):
    runs = evolve(population={2: 5, 3: 0, 9: 4, 17: 6}, kappa=0.5, duration=400, seed=range(30))
    assert runs.headcount.dtype == np.int64
    assert (runs.headcount.isel(time=0) == [5, 0, 4, 6]).all()
    assert (runs.headcount.sum("memory") == 15).all()
    gone = runs.headcount == 0
    assert (gone.isel(time=-1).sum("memory") == 3).all()
    assert (gone.astype(int).diff("time") >= 0).all()
    assert (runs.score.isnull() == gone).all()


def test_a_copy_conserves_the_pairs_total_score(evolve):
    """Two agents in a zero-sum game have opposite scores, unless a copy loses or makes some."""
    runs = evolve(population={2: 1, 5: 1}, rho=0.3, kappa=0.1, seed=range(20))
    assert abs(runs.score).max() > 0.3
    assert (runs.headcount.isel(time=-1).max("memory") == 2).all()
    assert ((runs.score * runs.headcount).sum("memory") == 0).all()


def test_scores_are_payoffs_and_equal_scores_change_nothing(evolve):
    runs = evolve(payoffs=rsp.Game(np.full((3, 3), 7)), rho=1, kappa=0, duration=50)
    np.testing.assert_allclose(runs.score[[0, -1]], [[0, 0], [7, 7]])
    idle = evolve(rho=0, kappa=[0, 1])
    for name in VARIABLES:
        np.testing.assert_array_equal(*idle[name])


def test_the_scale_of_the_payoffs_changes_only_the_scores(evolve):
    runs = evolve(payoffs=[(3, 1, 1), (0.3, 0.1, 0.1)], rho=0.5)
    np.testing.assert_array_equal(*runs.weight)
    np.testing.assert_allclose(runs.score[0], 10 * runs.score[1])
    assert np.isfinite(evolve(payoffs=(1e308, 1, 1e-308), kappa=0).score).all()


@pytest.mark.parametrize("epsilon", [0.05, 1e-5])
def test_one_memory_without_selection_is_simulate(evolve, simulate, epsilon):
    shared = {"epsilon": epsilon, "seed": range(3), "duration": 500}
    runs = evolve(population={10: 20}, kappa=0, **shared)
    np.testing.assert_array_equal(runs.weight, simulate(**shared).weight)


def test_the_long_memory_invades_only_if_payoffs_differ(evolve):
    """The reference values come from another implementation, with 400 and 300 seeds."""
    runs = evolve(**FIGURE_7, payoffs=[(2, 1, 1), (1, 1, 1)], duration=20_000, seed=range(100))
    unequal, equal = runs.headcount.sel(memory=100, time=20_000).values
    assert (unequal > 0).mean() == pytest.approx(0.59, abs=0.15)  # Three standard errors.
    assert unequal[unequal > 0].mean() == pytest.approx(50, abs=3.5)
    assert (equal > 0).mean() == pytest.approx(0.06, abs=0.07)
    assert equal.mean() < 2


def test_the_advantage_in_a_fixed_mix_changes_sign_above_the_critical_share(evolve):
    mixes = [{10: 180, 100: 20}, {10: 140, 100: 60}]
    fixed = {**FIGURE_7, "population": mixes, "kappa": 0}
    runs = evolve(**fixed, payoffs=[(2, 1, 1), (1, 1, 1)], duration=40_000)
    advantage = rsp.measure(runs).mean_score.diff("memory").squeeze()
    assert advantage[0, 0] > 0.02 > -0.02 > advantage[1, 0]
    assert abs(advantage[0, 1]) < 0.006


@pytest.mark.parametrize("population", ["12:8, 4:12", {"4": 12.0, np.int64(12): "8"}])
def test_other_ways_to_write_a_population(evolve, population):
    xr.testing.assert_identical(evolve(population=population), evolve())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"population": {10: 5, 20: -1}}, "head count of memory 20 in population.*but is -1"),
        ({"population": {10: 2.5}}, "head count of memory 10 in population.*whole.*2.5"),
        ({"population": {10: 1, 20: 0}}, "number of agents in population.*from 2.*but is 1"),
        ({"population": {10: 10**7, 20: 1}}, "number of agents in population.*10000001"),
        ({"population": {0: 5}}, "each memory in population must be a whole number from 1"),
        ({"population": {10: 5, "10": 5}}, "lists 10 2 times"),
        ({"population": [{1: 2, 3: 4}, {3: 4, 1: 2}]}, "lists 1:2,3:4 2 times"),
        ({"population": {}}, "population must be a mapping of memories to head counts"),
        ({"population": [10, 100]}, "population must be a mapping"),
        ({"population": None}, "population must be a mapping"),
        ({"rho": 1.5}, r"rho must be a number in \[0, 1\], but is 1.5"),
        ({"kappa": [0, -0.1]}, r"kappa must be a number in \[0, 1\], but is -0.1"),
        ({"kappa": np.nan}, "kappa must be"),
        ({"memory": 10}, "population cannot be given together with memory"),
        ({"agents": 10}, "population cannot be given together with agents"),
        ({"population": {2: 10**7 - 1, 10**6: 1}, "duration": 1e6}, "GB of memory"),
    ],
)
def test_bad_input_names_its_cause(evolve, changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        evolve(**changes)
