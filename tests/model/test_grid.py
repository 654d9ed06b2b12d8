import numpy as np
import pytest
import xarray as xr

from rsp_core import Game

NAN = float("nan")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epsilon": 1.5}, r"epsilon must be a number in \[0, 1\].*1.5"),
        ({"epsilon": [0.1, -0.1]}, "epsilon.*-0.1"),
        ({"epsilon": NAN}, "epsilon.*nan"),
        ({"epsilon": 1e-20}, "at least 1e-12"),
        ({"epsilon": "fast"}, "epsilon.*'fast'"),
        ({"epsilon": []}, "epsilon.*at least one"),
        ({"epsilon": [0.1, "1e-1"]}, "epsilon lists 0.1 2 times"),
        ({"epsilon": None}, "epsilon, epsilon_m2 or epsilon_ratio; none is given"),
        ({"epsilon_m2": 4}, "give one of epsilon.*; epsilon and epsilon_m2 are given"),
        (
            {"epsilon": None, "epsilon_m2": [1, 5], "memory": [9, 2]},
            "epsilon_m2 5 at memory 2.*1.25",
        ),
        ({"agents": 1}, "agents must be a whole number from 2 to 10,000,000, but is 1"),
        ({"agents": 10**8}, "agents.*10,000,000"),
        ({"memory": 0}, "memory.*from 1.*0"),
        ({"memory": 2.5}, "memory.*whole.*2.5"),
        ({"memory": True}, "memory.*True"),
        ({"memory": 10**400}, "memory.*1,000,000"),
        ({"memory": [[10, 20]]}, r"memory.*\[10, 20\]"),
        ({"memory": {10, 20}}, "memory"),
        ({"seed": -1}, "seed.*-1"),
        ({"seed": None}, "seed.*None"),
        ({"seed": 1e18}, r"seed.*1e\+18"),
        ({"seed": [1, 2, 1.0]}, "seed lists 1 2 times"),
        ({"seed": range(10**30)}, "seed.*at most 10,000,000"),
        ({"seed": range(10**4), "agents": range(2, 2002)}, "20,000,000 runs"),
        ({"payoffs": (1, 1)}, "payoffs must be three numbers"),
        ({"payoffs": []}, "payoffs must be three numbers"),
        ({"payoffs": 1}, "payoffs must be three numbers"),
        ({"payoffs": (1, NAN, 1)}, "payoffs.*nan"),
        ({"payoffs": (1, "1/0", 1)}, "payoffs.*1/0"),
        ({"payoffs": [(2, 1, 1), (2.0, 1, "1")]}, "payoffs lists 2,1,1 2 times"),
        ({"payoffs": [Game(np.eye(3), "a"), Game(-np.eye(3), "a")]}, "the name 'a' 2 times"),
        ({"duration": 0}, "duration.*above 0"),
        ({"duration": float("inf")}, "duration.*inf"),
        ({"duration": 1e15}, "samples.*GB"),
        ({"duration": 1e20, "interval": 1e19}, "pairings"),
        ({"periods": 3}, "one of duration or periods; duration and periods are given"),
        ({"interval": 101}, "duration 100 is shorter than interval 101"),
        ({"start": (0.5, 0.5, 0.5)}, "start.*sum to 1"),
        ({"start": (1.5, -0.5, 0)}, "start.*1.5"),
        ({"workers": 0}, "workers.*from 1"),
        ({"agents": 10**7, "memory": 10**6, "duration": 10**6}, "needs 2,500.3 GB.*fewer agents"),
        ({"seed": range(10**5), "duration": 10**8}, "needs 120,001.2 GB.*longer interval"),
    ],
)
def test_bad_input_names_its_cause(simulate, changes, message):
    with pytest.raises((ValueError, TypeError), match=message):
        simulate(**changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"epsilon": "5e-2", "agents": 20.0, "memory": np.int32(10)},
        {"epsilon": xr.DataArray(0.05), "duration": np.array(100)},
        {"payoffs": np.array([2.0, 1, 1])},
        {"payoffs": "2,1,1", "start": np.array([0.4, 0.3, 0.3])},
    ],
)
def test_other_spellings_give_the_same_run(simulate, changes):
    xr.testing.assert_identical(simulate(**changes), simulate())


def test_large_seeds_keep_every_digit(simulate):
    runs = simulate(seed=[2**63 - 1, 2**63 - 2])
    assert runs.seed.values.tolist() == [2**63 - 1, 2**63 - 2]
    assert (runs.weight[0] != runs.weight[1]).any()
