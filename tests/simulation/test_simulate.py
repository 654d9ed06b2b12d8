import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.runtime import machine
from rsp_core.simulation import packing


def test_single_values_become_scalar_coordinates(simulate):
    runs = simulate(interval=10)
    assert runs.weight.dims == ("time", "move")
    assert runs.time.values.tolist() == list(range(0, 101, 10))
    assert runs.move.values.tolist() == ["rock", "scissors", "paper"]
    assert (runs.memory, runs.epsilon, runs.game, runs.agents, runs.seed) == (
        10,
        0.05,
        "2,1,1",
        20,
        0,
    )
    assert all(variable.attrs["long_name"] for variable in runs.variables.values())


def test_lists_become_dimensions_in_the_order_given(simulate):
    runs = simulate(epsilon=[0.2, 0.1], payoffs=[(2, 1, 1), (1.5, 2.5, 1), (1, 1, 1)], seed=[5])
    assert runs.weight.dims == ("epsilon", "game", "seed", "time", "move")
    assert runs.epsilon.values.tolist() == [0.2, 0.1]
    assert runs.game.values.tolist() == ["2,1,1", "1.5,2.5,1", "1,1,1"]


def test_scaled_parameters_give_each_memory_its_own_times(simulate):
    runs = simulate(memory=[4, 16], epsilon=None, epsilon_m2=[2, 8], duration=None, periods=2)
    assert runs.weight.dims == ("memory", "epsilon_m2", "sample", "move")
    assert runs.epsilon.values.tolist() == [[2 / 16, 8 / 16], [2 / 256, 8 / 256]]
    # Two periods are 36.8 and 294.7, sampled every 1 and 4.
    assert runs.time.max("sample").values.tolist() == [36, 292]
    assert (runs.weight.notnull() == runs.time.notnull()).all()


def test_the_last_sample_survives_rounding(simulate):
    assert simulate(duration=0.3, interval=0.1).sizes["time"] == 4


@pytest.mark.parametrize("workers", [1, 3])
def test_a_run_in_a_sweep_equals_the_run_alone(simulate, workers):
    sweep = {
        "memory": [12, 5],
        "epsilon": [0.3, 1e-6, 0, *np.linspace(0.01, 0.2, 7), 1],
        "payoffs": ["1,1,1", "2,1,1"],
        "agents": [7, 3],
        "seed": [4, 1],
    }
    runs = simulate(**sweep, interval=2, workers=workers).weight
    for place in np.ndindex(runs.shape[:5]):
        alone = {name: sweep[name][k] for name, k in zip(sweep, place, strict=True)}
        np.testing.assert_array_equal(runs[place], simulate(**alone, interval=2).weight)


def test_a_longer_run_extends_a_shorter_one(simulate):
    short, long = simulate(duration=40_000), simulate(duration=100_000)
    xr.testing.assert_identical(long.sel(time=short.time), short)


@pytest.mark.parametrize("payoffs", [(0.2, 0.1, 0.1), (1 / 3, 1 / 6, 1 / 6), (2 + 1e-15, 1, 1)])
def test_multiples_of_a_game_play_alike(simulate, payoffs):
    np.testing.assert_array_equal(simulate(payoffs=payoffs).weight, simulate().weight)


def test_scarce_memory_costs_lanes_and_not_results(simulate, monkeypatch):
    sweep = {"epsilon": np.linspace(0.1, 1, 16), "agents": 50_000, "duration": 2}
    expected = simulate(**sweep)
    lanes, original = [], packing.Batch
    monkeypatch.setattr(machine, "free_memory", lambda: 3_000_000)
    monkeypatch.setattr(
        packing, "Batch", lambda b, *rest: lanes.append(b.lanes) or original(b, *rest)
    )
    xr.testing.assert_identical(simulate(**sweep), expected)
    assert lanes == [1] * 16


def test_the_package_lists_its_names():
    assert all(hasattr(rsp, name) for name in dir(rsp))
    assert not hasattr(rsp, "simulat")
