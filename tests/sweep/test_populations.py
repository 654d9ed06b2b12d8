import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.sweep import plan
from rsp_core.sweep.config import read_config
from rsp_core.sweep.workers import Workers
from tests.files.stored import assert_stored

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")

MIX = {"memory": None, "agents": None, "population": {4: 12, 12: 8}, "rho": 0.1, "kappa": 0.02}
GRID = {
    "population": [{12: 3, 4: 9}, {4: 2, 7: 5, 30: 0}, {4: 2, 7: 5}],
    "payoffs": [[2, 1, 1], [1, 1, 1]],
    "rho": [0.5, 0.01],
    "kappa": [0, 0.05],
    "seed": [3, 1],
}
CLEAN = """\
sweeps:
  invasion:
    population: {10: 199, 100: 1}
    epsilon: 1e-2
    payoffs: [2, 1, 1]
    rho: 1e-3
    kappa: 1e-3
    duration: 500
"""


@pytest.mark.parametrize(
    "changes",
    [{}, GRID, {**GRID, "interval": 2}, {**GRID, "epsilon": None, "epsilon_m2": [9, 3]}],
)
def test_a_results_file_equals_the_python_calls(run_sweep, evolve, small_pieces, changes):
    stored = xr.load_dataset(run_sweep(**{**MIX, **changes}).layout.result("small"))
    runs = evolve(**{"epsilon": 0.1, "duration": 1000, **changes})
    for name, expected in {**runs, **rsp.measure(runs)}.items():
        assert_stored(stored[name], expected)
        assert stored[name].dtype == expected.dtype
    xr.testing.assert_equal(rsp.measure(stored), rsp.measure(runs))


def test_a_file_without_trajectories_has_the_fates_and_the_theory(run_sweep, evolve):
    changes = {"population": {4: 2, 12: 18}, "epsilon": [0.01, 0.1]}
    done = run_sweep(**{**MIX, **changes}, trajectories=False, discard=100)
    stored = xr.load_dataset(done.layout.result("small"))
    expected = rsp.measure(evolve(**changes, duration=1000), 100)
    xr.testing.assert_equal(stored[list(expected)], expected)
    game = {"payoffs": (2, 1, 1)}
    assert stored.epsilon_c == rsp.hopf(population=changes["population"], **game).epsilon_c
    shares = rsp.critical_share(memory=(4, 12), epsilon=[0.01, 0.1], **game).share
    xr.testing.assert_equal(stored.critical_share.variable, shares.variable)


def test_a_sweep_of_more_memories_than_the_theory_takes_still_runs(run_sweep):
    done = run_sweep(**{**MIX, "population": dict.fromkeys(range(1, 41), 2)})
    stored = xr.load_dataset(done.layout.result("small"))
    assert stored.long_run_share.sum() == pytest.approx(1)
    assert "epsilon_c" not in stored


def test_every_parameter_of_selection_changes_the_shards_name(plan_sweep):
    def name(**changes):
        return plan_sweep(**{**MIX, "interval": 3, **changes}).shards["small"][0].name

    mixes = {4: 11, 12: 9}, {5: 12, 12: 8}, {4: 12, 12: 8, 9: 0}
    names = [name(), name(rho=0.2), name(kappa=0), *(name(population=mix) for mix in mixes)]
    assert len(set(names)) == len(names)
    assert name(population={12: 8, 4: 12}) == name()


@pytest.mark.parametrize(
    "population",
    ["{10:199, 100:1}", "10:199,100:1", "{'100': 1, '10': 199}", "\n      10: 199\n      1e2: 1"],
)
def test_other_ways_to_type_a_population(tmp_path, monkeypatch, population):
    monkeypatch.chdir(tmp_path)
    grids = []
    for text in CLEAN, CLEAN.replace("{10: 199, 100: 1}", population):
        (path := tmp_path / "my.yaml").write_text(text)
        config = read_config(path)
        frozen = plan.make_plan(config, Workers(), [], []).freeze()
        sweep = plan.load_plan(frozen).config.sweeps["invasion"]
        assert sweep.digest() == config.sweeps["invasion"].digest()
        grids.append(sweep.grid)
    assert grids[0] == grids[1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"memory": 10}, "population cannot be given together with memory"),
        ({"agents": 10}, "population cannot be given together with agents"),
        ({"kappa": None}, "lacks the key 'kappa'"),
        ({"rho": {"from": 0, "to": 2, "points": 3}}, r"rho must be a number in \[0, 1\]"),
        ({"population": {10: 0.5}}, "head count of memory 10"),
        ({"population": None, "memory": 10, "agents": 10}, "rho and kappa need a population"),
        ({"theory": True}, "cannot go with a population"),
    ],
)
def test_a_bad_config_names_the_cause(write_config, changes, message):
    with pytest.raises(ValueError, match=f"sweep small: .*{message}"):
        read_config(write_config(**{**MIX, **changes}))
