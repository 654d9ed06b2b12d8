import json
import shutil

import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.analysis import series
from rsp_core.sweep import merge
from tests.files.stored import assert_stored

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")

GRID = {
    "memory": [12, 5, 8],
    "epsilon": None,
    "epsilon_m2": [9, 1e-4, 3],
    "payoffs": [[2, 1, 1], [1, 1, 1]],
    "agents": [9, 20],
    "seed": [3, 1],
}


@pytest.mark.parametrize(
    "changes",
    [{}, {"seed": [4]}, GRID, {**GRID, "interval": 2}, {**GRID, "duration": None, "periods": 30}],
)
def test_a_results_file_equals_the_python_calls(run_sweep, simulate, small_pieces, changes):
    stored = xr.load_dataset(run_sweep(**changes).layout.result("small"))
    runs = simulate(**{"epsilon": 0.1, "duration": 1000, **changes})
    for name, expected in {**runs, **rsp.measure(runs)}.items():
        assert_stored(stored[name], expected)


def test_a_file_without_trajectories_has_its_measures_and_provenance(run_sweep, simulate):
    game = {"matrix": [[0, 2, -1], [-1, 0, 2], [2, -1, "1/3"]], "name": "généreux"}
    done = run_sweep(payoffs=[game], trajectories=False, discard=100, move="paper")
    stored = xr.load_dataset(done.layout.result("small"))
    runs = simulate(epsilon=0.1, duration=1000, payoffs=[rsp.Game(**game)])
    measures = stored.drop_vars(["epsilon_c", "period_c", "status"])
    xr.testing.assert_equal(measures, rsp.measure(runs, 100, move="paper"))
    assert (stored.format_version, stored.rsp_core_version) == (1, rsp.__version__)
    assert json.loads(stored.config)["payoffs"] == [game]


def test_a_failed_job_leaves_no_file(run_sweep, monkeypatch, tmp_path):
    monkeypatch.setattr(series, "measure_series", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run_sweep()
    assert not list(tmp_path.glob("results/.store/shards/*"))


def test_a_wrong_shard_is_refused_and_the_previous_results_stay(run_sweep):
    first, second = run_sweep(seed=1), run_sweep(seed=2)
    result = second.layout.result("small")
    before = result.read_bytes()
    shutil.copy(*(done.layout.shards / f"{done.jobs[1][0].name}.nc" for done in (second, first)))
    with pytest.raises(ValueError, match="1 runs of small are not stored"):
        merge.merge(first, "small")
    assert result.read_bytes() == before
