"""What the first release stored still serves. released/ holds files that it wrote.

The results are those of simulated.csv, and the netCDF files are gzipped, being mostly padding.
finished.csv is the game of interrupted.csv, with scripted keys, played without a stop.
"""

import csv
import gzip
import shutil
from pathlib import Path

import pandas as pd
import pytest
import xarray as xr

from rsp_core import pennies
from rsp_core.pennies.record import Press, reopen

RELEASED = Path(__file__).parent / "released"


def rows(name):
    return list(csv.DictReader((RELEASED / name).read_text("utf-8-sig").splitlines()))


@pytest.fixture
def load(tmp_path):
    def unpack(name):
        (tmp_path / name).write_bytes(gzip.decompress((RELEASED / f"{name}.gz").read_bytes()))
        return xr.load_dataset(tmp_path / name)

    return unpack


@pytest.mark.parametrize("name", ["simulated.csv", "interrupted.csv"])
def test_a_released_game_is_read(name):
    expected = sorted(rows(name), key=lambda row: row["player"])
    trials = pennies.read(RELEASED / name)
    for key in "player", "role", "sequence", "trial", "choice", "opponent", "reward":
        assert list(map(str, trials[key])) == [row[key] for row in expected]
    models = list(trials.get("simulated_model", [""] * len(trials)))
    assert models == [row["simulated_model"] for row in expected]


def test_a_released_game_resumes_with_the_same_luck_and_model(tmp_path):
    path = shutil.copyfile(RELEASED / "interrupted.csv", tmp_path / "game.csv")
    with reopen(path) as record:
        assert record.played == len(rows("interrupted.csv"))
        for row in rows("finished.csv")[record.played :]:
            record.play({0: Press(int(row["choice"]), float(row["response_time"]))})
    assert path.read_bytes() == (RELEASED / "finished.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "write", "tables"),
    [
        ("analysis.nc", pennies.write_analysis, ["summary", "conditions", "group"]),
        ("fit.nc", pennies.write_fit, ["estimates", "comparison"]),
    ],
)
def test_released_results_open_and_give_the_same_tables(load, tmp_path, name, write, tables):
    page = write(load(name), tmp_path / "out")
    assert rows("simulated.csv")[0]["player"] in page.read_text()
    for table in tables:
        today, released = (pd.read_csv(f / f"{table}.csv") for f in (page.parent, RELEASED))
        pd.testing.assert_frame_equal(today[list(released)], released)
