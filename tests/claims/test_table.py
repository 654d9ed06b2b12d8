"""CI checks the verdicts of the whole default config. These check how the table comes about."""

from pathlib import Path

import netCDF4
import pandas as pd
import pytest

import rsp_core
from rsp_core.claims import sources
from rsp_core.claims.table import write_claims
from rsp_core.sweep.config import read_config

FIGURE_3 = {"memory": 100, "epsilon": 1e-3, "payoffs": [2, 1, 1], "agents": 100, "duration": 50_000}
WHOLE = {**FIGURE_3, "seed": [0, 1, 2, 3], "mean_field": True}


def table(plan):
    write_claims(plan.config)
    return pd.read_csv(plan.layout.claims, index_col="claim")


def test_the_default_config_has_every_file_that_claims_need():
    config = read_config(Path(rsp_core.__file__).parent / "bundled/config/config.yaml")
    assert sources.names(config) == list(sources.CHECKS)


def test_values_come_from_the_results_file(run_config):
    plan = run_config(sweeps={"figure_03": WHOLE})
    claims = table(plan)
    assert list(claims)[:4] == ["paper", "ours", "error", "verdict"]
    change = claims.loc["Figure 3. Greatest change in r over 100 time units"]
    assert (change.paper, round(change.ours, 3), change.verdict) == (0.016, 0.05, "fails")

    with netCDF4.Dataset(plan.layout.result("figure_03"), "a") as file:
        file["period"][:] = [1000, 1002, 1004, 1006]
    period = table(plan).loc["Figure 3. Period, simulated"]
    assert (period.ours, period.error, period.verdict) == (1003, 1.3, "fails")


def test_the_papers_point_is_found_within_a_larger_sweep(run_config):
    alone = table(run_config(sweeps={"figure_03": WHOLE}))
    game = {"matrix": [[0, 2, -1], [-2, 0, 1], [1, -1, 0]], "name": "mine"}
    more = {"memory": [50, 100], "epsilon": [2e-3, 1e-3], "payoffs": [[1, 1, 1], game]}
    pd.testing.assert_frame_equal(table(run_config(sweeps={"figure_03": WHOLE | more})), alone)


@pytest.mark.parametrize(
    ("changes", "tested", "lack"),
    [
        ({"epsilon": 2e-3}, 0, "epsilon 0.001"),
        ({"payoffs": [1, 1, 1]}, 0, "payoffs (2, 1, 1)"),
        ({"duration": 5000}, 1, "a duration of 50,000"),
        ({"discard": 0}, 1, "no discard"),
        ({"interval": 700}, 1, "an interval up to 50"),
        ({"start": [1, 0, 0]}, 1, "the default start"),
        ({"seed": [0, 1]}, 1, "4 seeds"),
        ({"mean_field": False}, 2, "mean_field"),
    ],
)
def test_other_parameters_do_not_judge_the_paper(run_config, changes, tested, lack):
    claims = table(run_config(sweeps={"figure_03": WHOLE | changes}))
    assert (len(claims), claims.verdict.iloc[-1]) == (tested + 1, "untested")
    assert lack in claims.index[-1]


@pytest.mark.parametrize("changes", [{}, {"memory": None, "agents": None, "rho": 0, "kappa": 0}])
def test_a_users_own_entries_may_have_the_papers_names(run_config, changes):
    sweep = {"memory": 5, "epsilon": [0.1, 0.2], "payoffs": [1, 1, 1], "agents": 9, "duration": 99}
    sweep |= {**changes, "population": {5: 3, 100: 3}} if changes else {}
    entries = {
        "sweeps": sweep,
        "estimators": {"memory": 5, "p0": 0, "p1": 1, "sequences": 5},
        "derivatives": {"memory": 5},
        "onsets": {"memory": 5, "payoffs": [1, 1, 1], "form": "paper"},
    }
    config = {kind: {} for kind in entries}
    for name, (kind, _) in sources.CHECKS.items():
        config[kind][name] = entries[kind]
    assert list(table(run_config(**config)).verdict) == ["untested"] * len(sources.CHECKS)
