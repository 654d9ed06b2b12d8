import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr

from rsp_core import pennies
from rsp_core.sweep.config import read_config
from tests.cli.commands import call

QUICK = {"surrogates": 99, "models": ["coin", "wsls"]}
FOLDER = Path("results/pennies")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configure(**section):
    Path("my.yaml").write_text(json.dumps({"pennies": section}))
    return Path("my.yaml")


def assert_stored(path, expected):
    xr.testing.assert_equal(xr.load_dataset(path), expected)


def test_the_commands_equal_the_calls():
    options = "--pairs", "2", "--turns", "50", "--matcher", "memory:m=3"
    call("rsp", "pennies", "simulate", "--out", "games.csv", *options)
    trials = pennies.simulate(pairs=2, turns=50, matcher="memory:m=3")
    options = "games.csv", "--out", "out", "--exclude", "*-2-*"
    call("rsp", "pennies", "analyse", *options)
    assert_stored("out/analysis.nc", pennies.analyse(trials[:100]))
    assert "wsls" in call("rsp", "pennies", "fit", *options, "--model", "wsls")
    assert_stored("out/fit.nc", pennies.fit(trials[:100], models="wsls"))


def test_bad_input_writes_nothing_and_data_are_never_replaced():
    Path("summary.csv").write_text(content := "choice,reward\nH,1\nT,0\nH,0\nT,1\nedge,1\n")
    analyse = "rsp", "pennies", "analyse", "summary.csv", "--out"
    assert "summary.csv, row 6" in call(*analyse, "out", fails=True)
    assert "cannot write in" in call(*analyse, "summary.csv/out", fails=True)
    assert "which is data" in call(*analyse, ".", fails=True)
    assert [path.read_text() for path in Path().iterdir()] == [content]


def test_help_loads_nothing_heavy():
    script = "import sys, rsp_core.cli.main; assert 'numpy' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_workflow_follows_users_files_and_options():
    games = pennies.simulate(pairs=1, turns=40).rename(columns={"choice": "hand"})
    games.to_csv(path := Path("lab {1} $x.csv"))
    columns = {"choice": "hand", "player": "player"}
    configure(files="lab*.csv", **columns, **QUICK)
    call("rsp", "run", "my.yaml")
    assert_stored(FOLDER / "analysis.nc", pennies.analyse(path, surrogates=99, **columns))
    assert "pennies/fit.html" in Path("results/report.html").read_text()
    path.touch()
    assert "Nothing to be done" in call("rsp", "run", "my.yaml")

    games[:60].to_csv(path)
    call("rsp", "run", "my.yaml", "pennies")
    assert pd.read_csv(FOLDER / "summary.csv").trials.tolist() == [30, 30]
    configure(files="lab*.csv", **columns, **QUICK, folds=2)
    assert "pennies_analyse" not in call("rsp", "run", "my.yaml", "pennies")
    assert xr.load_dataset(FOLDER / "fit.nc").folds == 2

    before = {each: each.read_bytes() for each in FOLDER.iterdir()}
    games.assign(hand=games.trial).to_csv(path)
    assert "a third choice" in call("rsp", "run", "my.yaml", "pennies", fails=True)
    assert {each: each.read_bytes() for each in FOLDER.iterdir()} == before


def test_the_workflow_simulates_pairs_by_default(write_config):
    call("rsp", "run", write_config(), str(FOLDER / "report.html"))
    assert_stored(FOLDER / "analysis.nc", pennies.analyse(pennies.simulate()))


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"file": "a.csv"}, "Did you mean 'files'"),
        ({"files": "a.csv"}, "no file matches 'a.csv'"),
        ({"files": None}, "at least one path"),
        ({"files": "my.yaml", "pairs": 3}, "pairs is for simulated pairs"),
        ({"choice": "hand"}, "needs the key 'files'"),
        ({"files": "my.yaml", "role": "chaser"}, "matcher or non-matcher"),
        ({"matcher": {"model": "memory", "m": 0}}, "m must be"),
        ({"models": ["coin", "die"]}, "a model must be one of"),
    ],
)
def test_a_bad_section_is_named(section, message):
    with pytest.raises(ValueError, match=f"my.yaml, pennies: .*{message}"):
        read_config(configure(**section))


def test_the_manuals_python_runs():
    manual = (Path(__file__).parents[2] / "docs" / "pennies.md").read_text()
    code = manual.split("```python\n")[1].split("```")[0]
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)
    assert pd.read_csv("out/comparison.csv").best_by_bic.tolist() == [20, 20]
