"""The real commands, end to end, on tiny configs."""

import shutil
from pathlib import Path

import pytest
import xarray as xr

import rsp_core
from tests.cli.commands import RESULT, call, shard_times, started, wait_for


def seeds():
    return xr.load_dataset(RESULT).seed.values.tolist()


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
    call("rsp", "run", write_config(seed=[1, 3, 2]), RESULT)
    assert seeds() == [1, 3, 2]
    (added,) = shard_times().items() - computed.items()
    assert xr.load_dataset(added[0]).sizes["run"] == 1
    assert "Nothing to be done" in call("rsp", "run", "my.yaml", RESULT)
    shutil.rmtree("results/.store")
    assert "Nothing to be done" in call("rsp", "run", "my.yaml", RESULT)
    assert "the file is kept" in call("rsp", "run", "my.yaml", RESULT, "--forceall")
    assert seeds() == [1, 3, 2]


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


def test_an_edit_during_the_run_does_not_reach_its_jobs(write_config):
    with started("rsp", "run", write_config(seed=[7]), RESULT) as process:
        wait_for("results/.store/plans/*/plan.json", process)
        write_config(seed=[8])
        assert process.wait() == 0
    assert seeds() == [7]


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
        ({}, ["--config", "seed=3"], "not seed; put a sweep's values in the config"),
        ({}, ["--config", "ranks=0"], "ranks must be a whole number from 1"),
        ({}, ["--config", "time_limit=14400"], "with its unit, such as 90m"),
        ({}, ["--mpi", "2", "--launcher", "no-such"], "no-such is not on the PATH"),
        ({}, ["--configfile", "my.yaml"], "give only one"),
    ],
)
def test_bad_input_stops_before_any_work(write_config, changes, options, message):
    output = call("rsp", "run", write_config(**changes), *options, fails=True)
    assert message in output
    assert len(output.splitlines()) == 1
    assert not Path("results").exists()
