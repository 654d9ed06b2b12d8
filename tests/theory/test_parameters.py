"""What all the calls share: checks, labels, and ε relative to onset."""

import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp

GAME = {"memory": 10, "payoffs": (2, 1, 1)}
CALLS = {
    "response": {**GAME, "weight": (0.2, 0.3, 0.5)},
    "hopf": {**GAME, "epsilon": 0.1},
    "mean_field": {**GAME, "epsilon": 0.1, "duration": 50},
    "limit_cycle": {**GAME, "epsilon": 0.2},
    "fluctuations": {**GAME, "epsilon": 0.01, "agents": 50},
    "closed_forms": {"memory": 10, "epsilon": 0.1},
}


def call(name, **changes):
    return getattr(rsp, name)(**{**CALLS[name], **changes})


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        (name, changes)
        for name, given in CALLS.items()
        for changes in [
            {"memory": 2.5},
            {"payoffs": (1, 1)},
            {"epsilon": [0.1, 2]},
            {"agents": 1},
            {"duration": -1},
        ]
        if set(changes) <= set(given)
    ],
)
def test_bad_input_gets_the_message_of_simulate(simulate, name, changes):
    with pytest.raises((ValueError, TypeError)) as expected:
        simulate(**changes)
    with pytest.raises(expected.type) as found:
        call(name, **changes)
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("hopf", {"form": "Paper"}, "form must be 'agents' or 'paper', but is 'Paper'"),
        ("mean_field", {"form": ["agents"]}, "form must be"),
        ("mean_field", {"tolerance": 0}, "tolerance must be a number from 1e-11"),
        ("mean_field", {"duration": 1e14, "interval": 1e13}, r"steps; the limit is 1e\+09"),
        ("mean_field", {"duration": 1e9, "epsilon": np.arange(999) / 1e4}, "GB of memory"),
        ("fluctuations", {"memory": [10, 100_001]}, "100,000, but is 100001"),
        ("fluctuations", {"move": "spock"}, "move must be"),
        ("limit_cycle", {"move": "spock"}, "move must be"),
        ("response", {"weight": (0.5, 0.5)}, "weight must be three weights"),
        ("response", {"weight": []}, "weight must be three weights"),
        ("response", {"weight": 0.5}, "weight must be three weights"),
    ],
)
def test_bad_input_names_its_cause(name, changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(name, **changes)


@pytest.mark.parametrize("name", CALLS)
def test_results_are_labelled_and_a_list_of_one_is_a_dimension(name, tmp_path):
    single, listed = call(name), call(name, memory=[10])
    assert all(variable.attrs["long_name"] for variable in single.variables.values())
    assert all(variable.dims[0] == "memory" for variable in listed.data_vars.values())
    xr.testing.assert_identical(listed.squeeze("memory"), single)
    listed.to_netcdf(tmp_path / "saved.nc")
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "saved.nc"), listed)


def test_epsilon_ratio_places_each_memory_and_game_by_its_own_onset(simulate):
    games = {"memory": [20, 11], "payoffs": [(2, 1, 1), (1, 1, 1)]}
    runs = simulate(**games, epsilon=None, epsilon_ratio=[2, 0.5], interval=10)
    assert runs.epsilon.dims == ("memory", "epsilon_ratio", "game")
    ratio = runs.epsilon / rsp.hopf(**games).epsilon_c
    np.testing.assert_allclose(ratio, runs.epsilon_ratio.broadcast_like(ratio), rtol=1e-9)
    one = runs.sel(memory=11, epsilon_ratio=0.5, game="2,1,1")
    alone = simulate(memory=11, epsilon=one.epsilon, interval=10)
    np.testing.assert_array_equal(one.weight, alone.weight)


def test_epsilon_ratio_follows_the_form():
    run = call("mean_field", memory=20, epsilon=None, epsilon_ratio=1, form="paper")
    assert run.epsilon == pytest.approx(0.01431833)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"memory": [10, 3]}, r"memory 3 in game 2,1,1 has none \(stable for every epsilon\)"),
        ({"epsilon_ratio": [1, 50]}, r"epsilon_ratio 50 at memory 10 in game 2,1,1.*\[0, 1\]"),
        ({"epsilon_ratio": -1}, "epsilon_ratio must be a number from 0 up"),
    ],
)
def test_an_epsilon_ratio_that_cannot_be_placed_is_refused(simulate, changes, message):
    with pytest.raises(ValueError, match=message):
        simulate(**{"epsilon": None, "epsilon_ratio": 1, **changes})
