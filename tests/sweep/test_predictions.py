import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.sweep import sections
from rsp_core.sweep.config import read_config
from rsp_core.sweep.plan import load_plan
from tests.sweep.test_populations import MIX

GAMES = {"memory": [12, 9], "payoffs": [[2, 1, 1], [1, 1, 1]]}


def test_every_file_has_the_onset_or_says_why_not(run_sweep):
    games = {"memory": [12, 2], "payoffs": [[2, 1, 1], [1, 1, -1]]}
    stored = xr.load_dataset(run_sweep(**games).layout.result("small"))
    for name in "epsilon_c", "period_c", "status":
        xr.testing.assert_identical(stored[name].variable, rsp.hopf(**games)[name].variable)
    assert (stored.epsilon / stored.epsilon_c).count() == 1
    assert "theory_amplitude" not in stored


def test_theory_covers_both_sides_of_onset(run_sweep, simulate):
    run = {**GAMES, "epsilon": None, "epsilon_ratio": [0.5, 1, 1.5], "agents": [20, 30]}
    stored = xr.load_dataset(run_sweep(**run, theory=True, move="paper").layout.result("small"))
    xr.testing.assert_equal(stored.weight, simulate(**run, duration=1000).weight)
    below = rsp.fluctuations(**GAMES, epsilon_ratio=0.5, agents=[20, 30], move="paper")
    above = rsp.limit_cycle(**GAMES, epsilon_ratio=[1, 1.5], move="paper")
    for name in "amplitude", "period":
        theory = stored[f"theory_{name}"]
        assert theory.dims == stored[name].dims
        np.testing.assert_allclose(theory[:, 0], below[name], rtol=1e-7)
        np.testing.assert_allclose(theory[:, 1:, :, 1], above[name], rtol=1e-7)


def test_jobs_place_epsilon_as_the_plan_did(plan_sweep, monkeypatch):
    plan = plan_sweep(**GAMES, epsilon=None, epsilon_ratio=[0.5, 2])
    monkeypatch.setattr(sections, "critical_epsilons", lambda pairs: [0.1] * len(pairs))
    assert load_plan(plan.freeze()).config.sweeps["small"].grid == plan.config.sweeps["small"].grid


@pytest.mark.parametrize(
    "changes", [{**GAMES, "seed": [0, 1], "follow": [0]}, {**MIX, "kappa": 0, "payoffs": [2, 1, 1]}]
)
def test_mean_field_stores_both_forms_at_the_runs_times(run_sweep, changes):
    run = {"epsilon": [0.1, 0.05], "duration": 300, "start": [0.2, 0.3, 0.5]}
    stored = xr.load_dataset(run_sweep(**run, **changes, mean_field=True).layout.result("small"))
    run |= {key: changes.get(key) for key in ("memory", "population", "payoffs")}
    for form in "agents", "paper":
        expected = rsp.mean_field(**run, form=form).weight
        xr.testing.assert_equal(stored.theory_weight.sel(form=form).variable, expected.variable)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"mean_field": True, "trajectories": False}, "stores trajectories"),
        ({"follow": 0, "trajectories": False}, "stores trajectories"),
        ({**MIX, "mean_field": True}, "kappa must be 0"),
        ({**MIX, "follow": 0}, "cannot go with a population"),
        ({"mean_field": True, "duration": 1e12, "interval": 1e6}, "steps; the limit"),
    ],
)
def test_what_cannot_be_stored_is_refused(write_config, changes, message):
    with pytest.raises(ValueError, match=message):
        read_config(write_config(**changes))
