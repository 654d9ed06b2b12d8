"""The real commands, end to end, on tiny configs."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import xarray as xr

import rsp_core

BIN = Path(sys.executable).parent
RESULT = Path("results/small.nc")


def call(program, *arguments, fails=False):
    done = subprocess.run(
        [BIN / program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert bool(done.returncode) == fails, done.stdout
    assert "Traceback" not in done.stdout
    return done.stdout


def seeds():
    return xr.load_dataset(RESULT).seed.values.tolist()


def shard_times():
    return {path: path.stat().st_mtime_ns for path in Path("results/.store/shards").glob("*.nc")}


def test_init_then_snakemake_with_a_config_that_replaces_the_papers(write_config):
    call("rsp", "init", ".")
    assert "figure_10.nc" in call("snakemake", "--dry-run")
    call("snakemake", "--cores", "2", "--configfile", write_config())
    made = {str(path) for path in Path("results").rglob("*.*") if ".store" not in path.parts}
    figures = {"results/figures/small.png", "results/figures/small.pdf"}
    assert made == {"results/small.nc", "results/report.html", *figures}

    Path("config/config.yaml").write_text("mine")
    assert "will not overwrite" in call("rsp", "init", ".", fails=True)
    assert Path("config/config.yaml").read_text() == "mine"


def test_results_follow_the_config_and_stored_runs_are_reused(write_config):
    call("rsp", "run", write_config(seed=[1, 2]), RESULT)
    computed = shard_times()
    call("rsp", "run", write_config(seed=[2, 1]), RESULT)
    assert seeds() == [2, 1]
    shutil.rmtree(".snakemake")  # As if run from another directory.
    call("rsp", "run", write_config(seed=[1, 2]), RESULT)
    assert seeds() == [1, 2]
    assert shard_times() == computed
    shutil.rmtree("results/.store")
    assert "Nothing to be done" in call("rsp", "run", write_config(seed=[1, 2]), RESULT)


def test_a_config_of_theory_alone_follows_its_edits(write_config):
    config = write_config()
    for memories in [8, 9, 10], [20]:
        config.write_text(f"onsets: {{small: {{memory: {memories}, payoffs: [1, 1, 1]}}}}")
        call("rsp", "run", config)
        assert xr.load_dataset(RESULT).memory.values.tolist() == memories
    assert Path("results/figures/small.png").exists()
    assert "Nothing to be done" in call("rsp", "run", config)


def test_editing_a_figure_draws_it_again_and_simulates_nothing(write_config):
    call("rsp", "init", ".")
    shutil.copytree(Path(rsp_core.__file__).parent, "rsp_core")  # As in a clone.
    command = "snakemake", "--cores", "2", "--configfile", write_config()
    call(*command)
    shutil.rmtree("results/.store/shards")
    with Path("rsp_core/figures/figure_10.py").open("a") as file:
        file.write("# Another figure's code.\n")
    assert "Nothing to be done" in call(*command)
    with Path("rsp_core/figures/first_look.py").open("a") as file:
        file.write("CAPTION = 'A new caption'\n")
    merged = RESULT.stat().st_mtime_ns
    assert "Drawing" in call(*command)
    assert "A new caption" in Path("results/report.html").read_text()
    assert (shard_times(), RESULT.stat().st_mtime_ns) == ({}, merged)


def test_the_report_follows_the_config_and_leaves_anothers_claims_alone(write_config):
    config, claims = write_config(), Path("results/claims.csv")
    mine = "onsets: {mine: {memory: 8, payoffs: [1, 1, 1]}}\n"
    config.write_text(mine + "estimators: {figure_06: {memory: 20, p0: 0.2, p1: 0.3}}")
    call("rsp", "run", config)
    checked = claims.read_bytes()
    assert "Figure 6. Mean" in Path("results/report.html").read_text()
    shutil.rmtree(".snakemake")  # As if run from another directory.
    config.write_text(mine)
    call("rsp", "run", config)
    assert "figure_06" not in Path("results/report.html").read_text()
    assert claims.read_bytes() == checked


def test_a_failed_rerun_keeps_the_previous_results(write_config):
    call("rsp", "run", write_config(seed=[1, 2]), RESULT)
    for path in shard_times():
        path.write_text("damaged")
    assert "delete it" in call("rsp", "run", write_config(seed=[2, 1]), RESULT, fails=True)
    assert seeds() == [1, 2]


def start(config):
    """Start the workflow in a process group of its own, and wait until a shard is being written."""
    process = subprocess.Popen([BIN / "rsp", "run", config, RESULT], start_new_session=True)
    while not list(Path().glob("results/.store/shards/.partial-*/*.nc")):
        assert process.poll() is None
        time.sleep(0.01)
    return process


def test_an_edit_during_the_run_does_not_reach_its_jobs(write_config):
    with start(write_config(seed=[7], agents=50_000)) as process:
        write_config(seed=[8])
    assert (process.returncode, seeds()) == (0, [7])


def test_a_killed_run_leaves_nothing_that_is_trusted(write_config, simulate):
    config = write_config(agents=100_000)
    with start(config) as process:
        os.killpg(process.pid, signal.SIGKILL)
    assert not shard_times()
    call("rsp", "run", config, "--unlock")
    call("rsp", "run", config, RESULT)
    expected = simulate(epsilon=0.1, duration=1000, agents=100_000).weight
    xr.testing.assert_identical(xr.load_dataset(RESULT).weight, expected)


def test_names_and_folders_are_not_read_as_code(write_config):
    folder = "-my $(touch hacked) 'résultats'"
    config = write_config("ε-1.0")
    config.write_text(f'{config.read_text()[:-1]}, "results": "{folder}"}}')
    Path("numpy.py").write_text("raise SystemExit('imported from the folder')")
    call("rsp", "run", config)
    assert Path(folder, "figures", "ε-1.0.png").exists()
    assert not Path("hacked").exists()


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"agents": 1}, [], "sweep small: agents must be"),
        ({"agents": 10**7, "memory": 10**6, "duration": 1e7}, [], "GB of memory"),
        ({}, ["--config", "seed=3"], "--config is not supported"),
        ({}, ["--configfile", "my.yaml"], "give only one"),
    ],
)
def test_bad_input_stops_before_any_work(write_config, changes, options, message):
    output = call("rsp", "run", write_config(**changes), *options, fails=True)
    assert message in output
    assert len(output.splitlines()) == 1
    assert not Path("results").exists()
