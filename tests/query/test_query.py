import io
import json
import shlex
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import rsp_core as rsp
from rsp_core.cli.main import main
from rsp_core.query import texts
from rsp_core.query.selection import select
from tests.cli.commands import BIN


@pytest.fixture
def query(sweep_file):
    def run(words, fails=False):
        result = CliRunner().invoke(main, ["query", str(sweep_file), *shlex.split(words)])
        assert isinstance(result.exception, SystemExit) if fails else not result.exception
        return result

    return run


@pytest.fixture
def frame(query):
    def read(words):
        text = query(f"{words} --format csv").stdout
        return pd.read_csv(io.StringIO(text))

    return read


@pytest.mark.parametrize("slab", [2**21, 64 * 5])
def test_csv_and_json_hold_every_digit_of_every_row(query, frame, sweep, monkeypatch, slab):
    monkeypatch.setattr("rsp_core.analysis.slabs._SLAB_NUMBERS", slab)
    expected = sweep[["amplitude", "settled"]].reset_coords(drop=True)
    expected = expected.to_dataframe(sweep.amplitude.dims).reset_index()
    rows = json.loads(query("amplitude settled --format json").stdout)
    pd.testing.assert_frame_equal(pd.DataFrame(rows), expected, check_exact=True)
    expected["game"] = expected.game.str.replace("=", "'=")  # Or a spreadsheet would run it.
    pd.testing.assert_frame_equal(frame("amplitude settled"), expected, check_exact=True)


def test_means_count_their_nans(query, frame, sweep):
    words = "amplitude game=2,1,1 --mean seed"
    runs = sweep.amplitude.sel(game="2,1,1").to_series().groupby(level=[0, 1], sort=False)
    table = frame(words)
    np.testing.assert_allclose(table.amplitude_mean, runs.mean())
    np.testing.assert_allclose(table.amplitude_se, runs.sem())
    assert table.amplitude_n.tolist() == runs.count().tolist()
    assert (table.amplitude_n + table.amplitude_nan == 4).all()
    assert "amplitude is NaN in 6 of 56 values" in query(words).stderr


def test_a_lone_seed_has_a_mean_but_no_error(sweep, tmp_path):
    sweep.isel(seed=3, game=1, memory=0, epsilon_m2=0).to_netcdf(path := tmp_path / "one.nc")
    words = "query", str(path), "amplitude", "--mean", "seed", "--format", "json"
    (row,) = json.loads(CliRunner().invoke(main, words).stdout)
    assert list(row.values()) == [sweep.amplitude[0, 0, 1, 3], None, 1, 0]


@pytest.mark.parametrize(
    ("words", "column", "expected"),
    [
        ("memory=4.0", "memory", [4]),
        ("epsilon_m2=9e0 epsilon_m2=1 epsilon_m2=1.0", "epsilon_m2", [1, 9]),
        ("epsilon_m2=2.33333:3.66667", "epsilon_m2", [7 / 3, 11 / 3]),
        ("epsilon_m2=7/3", "epsilon_m2", [7 / 3]),
        ("epsilon_m2=:2 epsilon_m2=8:", "epsilon_m2", [1, 9]),
        ("epsilon=6.25e-2", "epsilon_m2", [9, 1]),
        ("epsilon=0.0625 memory=4", "epsilon_m2", [1]),
        (f"seed={2**62 + 1}", "seed", [2**62 + 1]),
        ("'game=1/2, 1, 1.0'", "game", ["0.5,1,1"]),
        ("'game=0,2,-1;-1,0,2;2,-1,0'", "game", ["'=généreux $1 {"]),
        (unicodedata.normalize("NFD", '"game=\'=généreux $1 {"'), "game", ["'=généreux $1 {"]),
    ],
)
def test_selections(frame, words, column, expected):
    found = frame(f"amplitude agents=10 {words}")[column].unique().tolist()
    assert found == (pytest.approx(expected, rel=1e-15) if column == "epsilon_m2" else expected)


def test_runs_of_different_lengths_have_no_padding(query, frame, sweep):
    words = "weight epsilon_m2=1 game=2,1,1 seed=2 move=paper"
    table, stored = frame(words), sweep.weight.sel(epsilon_m2=1, game="2,1,1", seed=2, move="paper")
    assert table.time.tolist() == [*range(0, 61, 3), *range(61)]
    assert table.weight.tolist() == stored.to_series().dropna().tolist()
    assert not query(words).stderr
    assert frame(f"{words} time=2:3")[["memory", "time"]].values.tolist() == [
        [12, 3],
        [4, 2],
        [4, 3],
    ]


def test_whatever_the_table_prints_can_be_typed(query, frame):
    header, *lines = query("amplitude epsilon game=2,1,1 seed=5").stdout.splitlines()
    assert len(lines) == 14
    for line in lines:
        row = dict(zip(header.split(), line.split(), strict=True))
        shown = float(row.pop("amplitude"))
        (value,) = frame(f"amplitude {' '.join(map('='.join, row.items()))}").amplitude
        assert value == pytest.approx(shown, rel=1e-5, nan_ok=True)


@given(
    st.floats(1e-12, 1e12),
    st.floats(-16, 0),
    st.lists(st.integers(-30, 30), min_size=1, max_size=12),
)
def test_a_printed_value_selects_itself_alone(centre, exponent, steps):
    grid = xr.Dataset(coords={"x": np.unique(centre * (1 + np.array(steps) * 10**exponent))})
    digits = texts.digits_for(grid.x)
    for value in grid.x.values.tolist():
        assert select(grid, {"x": [texts.printed(value, digits)]}).x.values.tolist() == [value]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("amplitude memory=5", "memory=5 is not on the grid. Nearest: memory=4 memory=12"),
        ("amplitude memory=4 memory=5:11", "Nearest: memory=4 memory=12"),
        (
            "amplitude epsilon_m2=2.33",
            "Nearest: epsilon_m2=1 epsilon_m2=2.33333 epsilon_m2=3.66667",
        ),
        ("amplitude epsilon=0.3125 memory=12", "Nearest: epsilon=0.0532407 epsilon=0.0625"),
        ("amplitude agents=11", "Nearest: agents=10"),
        (f"amplitude seed={10**30}", f"Nearest: seed={2**62}"),
        ("amplitude game=2,1,2", "Nearest: game=2,1,1"),
        ("amplitude memory=4,12", "repeat the name"),
        ("amplitude memory=nan", "must be a number"),
        ("amplitude memory=12:4", "backwards"),
        ("amplitude memory = 4", "without spaces"),
        ("amplitude memroy=4", "Did you mean memory?"),
        ("amplitudes", "Did you mean amplitude?"),
        ("memory=4", "name a variable"),
        ("weight --mean time", "independent"),
        ("epsilon --mean seed", "cannot vary by seed"),
    ],
)
def test_bad_input_prints_no_row_and_names_its_cause(query, words, message):
    result = query(words, fails=True)
    assert message in str(result.exception)
    assert result.output == f"{result.exception}\n"


def test_a_dimension_without_a_coordinate_is_numbered(tmp_path, monkeypatch):
    monkeypatch.setattr("rsp_core.analysis.slabs._SLAB_NUMBERS", 64 * 4)
    saved = rsp.response(memory=5, payoffs=(2, 1, 1), weight=[[0.2, 0.3, 0.5], [0.4, 0.3, 0.3]])
    saved.to_netcdf(path := tmp_path / "own.nc")
    result = CliRunner().invoke(main, ["query", str(path), "probability", "--format", "json"])
    assert [row["point"] for row in json.loads(result.stdout)] == [0] * 4 + [1] * 4


def test_a_file_describes_itself(query):
    lines = [" ".join(line.split()) for line in query("").stdout.splitlines()]
    assert "memory 2 12 4" in lines
    assert "amplitude (memory, epsilon_m2, game, seed) amplitude" in lines
    assert "Runs: 168, of which 6 have not settled." in lines
    description = json.loads(query("--format json").stdout)
    assert (description["grid"]["agents"], description["origin"]["title"]) == (10, "sweep")


def test_a_closed_pipe_is_no_error_to_show(sweep_file):
    command = [BIN / "rsp", "query", sweep_file, "weight"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().split()[-1] == b"weight"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_query_loads_no_heavy_library_but_xarray(sweep_file):
    script = """import sys; from rsp_core.cli.main import main
main(sys.argv[1:], standalone_mode=False)
sys.exit(str({"scipy", "matplotlib", "pydantic", "snakemake"} & sys.modules.keys() or ""))"""
    words = "query", sweep_file, "amplitude", "memory=4", "--mean", "seed"
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == ""


def test_damage_within_the_values_is_named(sweep_file, tmp_path):
    content = bytearray(sweep_file.read_bytes())
    content[len(content) // 2] ^= 0xFF
    (path := tmp_path / "damaged.nc").write_bytes(content)
    result = CliRunner().invoke(main, ["query", str(path), "weight"])
    assert "damaged.nc is damaged" in str(result.exception)
