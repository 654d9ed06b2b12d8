import numpy as np
import pytest
import xarray as xr

import rsp_core as rsp
from rsp_core.sweep import sections
from rsp_core.sweep.config import read_config
from rsp_core.sweep.plan import load_plan, make_plan
from rsp_core.sweep.predictions import write_onsets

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


def test_jobs_place_epsilon_as_the_plan_did(write_config, monkeypatch):
    plan = make_plan(read_config(write_config(**GAMES, epsilon=None, epsilon_ratio=[0.5, 2])))
    monkeypatch.setattr(sections, "critical_epsilons", lambda pairs: [0.1] * len(pairs))
    assert load_plan(plan.freeze()).config.sweeps["small"].grid == plan.config.sweeps["small"].grid


@pytest.mark.parametrize("form", ["agents", "paper"])
def test_a_file_of_onsets_equals_the_python_call(write_config, form):
    path = write_config()
    path.write_text(f"onsets: {{mine: { ({**GAMES, 'form': form}) } }}")
    config = load_plan(make_plan(read_config(path)).freeze()).config
    write_onsets(config, "mine")
    stored = xr.load_dataset(config.layout.result("mine"))
    xr.testing.assert_equal(stored, rsp.hopf(**GAMES, form=form))
    assert stored.format_version == 1
