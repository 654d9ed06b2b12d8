import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")


def test_each_memorys_fate_in_a_run_worked_by_hand():
    counts = np.array([[5, 3, 2, 0], [6, 4, 0, 0], [8, 2, 0, 0], [10, 0, 0, 0]])
    score = np.where(counts, np.arange(16).reshape(4, 4), np.nan)
    runs = xr.Dataset(
        {
            "weight": ("time", np.full(4, 0.3)),
            "headcount": (("time", "memory"), counts),
            "score": (("memory", "time"), score.T),
        },
        {"time": [0, 5, 10, 15], "memory": [1, 2, 3, 4], "agents": 10},
    )
    found = rsp.measure(runs)
    assert found.extinct.values.tolist() == [False, True, True, True]
    np.testing.assert_array_equal(found.extinction_time, [np.nan, 15, 5, 0])
    np.testing.assert_allclose(found.long_run_share, [0.9, 0.1, 0, 0])
    np.testing.assert_array_equal(found.mean_score, [10, 9, np.nan, np.nan])


def test_a_selection_of_runs_or_memories_has_the_same_fates(evolve):
    runs = evolve(population=[{4: 12, 12: 8}, {4: 3, 20: 3}], seed=range(3))
    whole = rsp.measure(runs)
    for place in {"mix": 1}, {"memory": 0}, {"memory": [1], "seed": 2}:
        xr.testing.assert_identical(
            rsp.measure(runs.isel(place)).long_run_share, whole.long_run_share.isel(place)
        )


def test_a_period_that_the_shorter_memory_could_alias_is_withheld(evolve):
    run = {"population": {10: 99, 200: 1}, "epsilon": 0.3, "kappa": 0, "duration": 20_000}
    fine, coarse = (rsp.measure(evolve(**run, interval=step)) for step in (2, None))
    assert fine.period < 50
    assert coarse.period.isnull()
