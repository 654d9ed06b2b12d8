import numpy as np
import pytest
import xarray as xr
from scipy import stats

import rsp_core as rsp
from tests.files.stored import assert_stored

GRID = {"memory": [4, 12], "epsilon": [0.02, 0.1, 0.3], "agents": [5, 9], "seed": [0, 1]}


def test_following_changes_no_run_and_no_other_agents_record(simulate):
    both, one = simulate(**GRID, follow=[4, 1]), simulate(**GRID, follow=1)
    xr.testing.assert_identical(both.weight, simulate(**GRID).weight)
    xr.testing.assert_identical(both.sel(agent=[1]), one)
    assert both.remembered_move.sel(memory=4, recency=slice(4, None)).isnull().all()


def test_the_weight_is_the_mean_of_all_strategies(simulate):
    runs = simulate(follow=range(20))
    xr.testing.assert_allclose(runs.strategy.mean("agent"), runs.weight)


@pytest.mark.parametrize(("agents", "interval"), [(2, 0.3), (10, 7), (40, 100)])
def test_an_agents_games_are_a_poisson_process_of_rate_one(simulate, agents, interval):
    runs = simulate(memory=200, agents=agents, interval=interval, duration=3000, follow=0)
    times = runs.remembered_time.squeeze()
    assert times[0].isnull().all()
    assert not (times > runs.time).any()
    assert not (times.diff("recency") >= 0).any()
    games = np.unique(times.values[np.isfinite(times.values)])
    assert stats.kstest(np.diff(games), "expon").pvalue > 0.01
    assert stats.kstest(games / interval % 1, "uniform").pvalue > 0.01


def test_each_time_goes_with_its_move_and_is_shared_by_both_players(simulate):
    runs = simulate(agents=4, interval=1, follow=range(4))
    games = runs[["remembered_time", "remembered_move"]].to_dataframe().dropna()
    assert (games.groupby(["agent", "remembered_time"]).remembered_move.nunique() == 1).all()
    assert (games.reset_index().groupby("remembered_time").agent.nunique() == 2).all()


@pytest.mark.parametrize("follow", [5, -1, [1, 1], [], True, "first"])
def test_only_agents_of_the_smallest_population_can_be_followed(simulate, follow):
    with pytest.raises((ValueError, TypeError), match="follow"):
        simulate(**GRID, follow=follow)


def test_a_sweep_stores_what_the_calls_return(run_sweep, simulate):
    run = {**GRID, "follow": [3, 0], "duration": 300}
    stored = xr.load_dataset(run_sweep(**run, move="paper").layout.result("small"))
    runs = simulate(**run)
    for expected in runs, rsp.estimate(runs, move="paper"):
        for name in expected:
            assert_stored(stored[name], expected[name])


def test_following_other_agents_does_not_reuse_shards(run_sweep):
    plans = [run_sweep(follow=follow) for follow in (None, [0], [1])]
    assert len({plan.shards["small"][0].name for plan in plans}) == 3
