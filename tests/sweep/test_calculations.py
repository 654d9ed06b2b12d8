import pytest
import xarray as xr

import rsp_core as rsp

GAMES = {"memory": [12, 9], "payoffs": [[2, 1, 1], [1, 1, 1]]}


def derivatives(memory):
    exact = rsp.response(memory=memory, payoffs=(1, 1, 1), weight=[1 / 3] * 3)
    return exact.assign(rsp.closed_forms(memory=memory))


@pytest.mark.parametrize(
    ("kind", "call", "parameters"),
    [
        ("onsets", rsp.hopf, GAMES),
        ("onsets", rsp.hopf, {**GAMES, "form": "paper"}),
        ("domains", rsp.domains, {**GAMES, "memory": 12}),
        ("derivatives", derivatives, {"memory": [12, 9]}),
        ("estimators", rsp.compare_estimators, {"memory": 9, "p0": 0, "p1": 1, "sequences": 99}),
    ],
)
def test_a_file_equals_the_python_call(run_config, kind, call, parameters):
    stored = xr.load_dataset(run_config(**{kind: {"mine": parameters}}).layout.result("mine"))
    xr.testing.assert_equal(stored, call(**parameters))
    assert stored.format_version == 1
    assert all(variable.attrs["long_name"] for variable in stored.variables.values())


@pytest.mark.parametrize(
    ("kind", "parameters", "message"),
    [
        ("domains", GAMES, "domains entry mine: memory must be a whole number"),
        ("derivatives", {"memory": 0}, "derivatives entry mine: memory must be"),
        ("estimators", {"memory": 9, "p0": 0}, "lacks the key 'p1'"),
    ],
)
def test_bad_entries_are_named(run_config, kind, parameters, message):
    with pytest.raises(ValueError, match=message):
        run_config(**{kind: {"mine": parameters}})
