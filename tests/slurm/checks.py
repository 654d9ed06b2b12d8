"""The profile on a real SLURM. Only the guest that `run` starts can run these."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import xarray as xr

from tests.cli import commands
from tests.cli.commands import CHECKPOINTS, call, finish, simulators, started, wait_until
from tests.cli.profile import edit, look_often, submit_merges

HERE = Path(__file__).parent
LOCAL = Path("/local/results")  # From `rsp run` on the host.
PROFILE = "--profile", "slurm"
PMIX = "srun --mpi=pmix"
SAVED = "Stopped, with the work so far saved"

assert LOCAL.is_dir(), "run these with tests/slurm/run"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    (folder := tmp_path / "my study").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(commands, "PATIENCE", 450)
    monkeypatch.setattr(commands, "PAUSE", 0.3)
    call("rsp", "init", ".")
    use("small.yaml")
    yield
    slurm("scancel", "--me")
    for log in *folder.glob("slurm-*.out"), *folder.glob(".snakemake/*log*/**/*.log"):
        print(log, log.read_text(), sep="\n")  # pytest shows this after a failure.


def use(config):
    shutil.copy(HERE / config, "config/config.yaml")


def use_ranks(launcher):
    edit("ranks: 1", "ranks: 2")
    edit(f"# launcher: {PMIX}", f"launcher: {launcher}")


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def jobs(field, rule="simulate"):
    """One of squeue's fields for the jobs of this test, oldest first."""
    table = slurm("squeue", "--states=all", "--sort=i", "--noheader", f"--format=%Z|%k|{field}")
    rows = (line.split("|") for line in table.splitlines())
    return [value for folder, name, value in rows if Path(folder) == Path.cwd() and rule in name]


def assert_as_local(sweep):
    ours, local = (xr.load_dataset(folder / f"{sweep}.nc") for folder in (Path("results"), LOCAL))
    xr.testing.assert_identical(ours, local)
    for name, variable in local.items():
        assert ours[name].values.tobytes() == variable.values.tobytes(), name


def positions():
    """Each run's furthest checkpoint, in samples and pairings."""
    names = (path.stem.split("-") for path in Path().glob(CHECKPOINTS))
    return dict(sorted((key, (int(samples), int(pairs))) for key, _, samples, pairs in names))


def advance(workflow, ranks, checkpoints=1):
    """Wait for each rank's next checkpoints. One that had started again would fall back."""
    for _ in range(checkpoints):
        before = positions()
        now = wait_until(lambda before=before: moved(before, ranks), workflow)
        assert all(now[run] > position for run, position in before.items())


def moved(before, ranks):
    now = positions()
    return len(now.items() - before.items()) == ranks and now


def hold():
    """Freeze the ranks, or they might finish before SLURM acts. Returns them and their job."""
    ranks = simulators(psutil.Process(1))
    for rank in ranks:
        rank.suspend()
    return ranks, jobs("%i")[-1]


def is_warned(rank):
    return commands.in_mask(rank, "ShdPnd", signal.SIGTERM)


def wait_until_saved(job, workflow):
    (log,) = Path(".snakemake/slurm_logs").rglob(f"{job}.log")
    wait_until(lambda: SAVED in log.read_text() and not simulators(psutil.Process(1)), workflow)


def minutes_used():
    return int(jobs("%M")[-1].split(":")[0])


def warn(workflow):
    """The profile's warning comes a minute or two before the limit."""
    ranks, job = hold()
    slurm("scontrol", "update", f"job={job}", f"TimeLimit={minutes_used() + 3}")
    with suppress(FileNotFoundError, psutil.NoSuchProcess):  # If the warning woke them itself.
        wait_until(lambda: all(map(is_warned, ranks)), workflow)
        for rank in ranks:
            rank.resume()
    return job


def time_out(workflow):
    """The limit has already passed, so there is no time for a warning."""
    _, job = hold()
    wait_until(minutes_used, workflow)
    slurm("scontrol", "update", f"job={job}", "TimeLimit=1")
    return job


def cancel(workflow):
    slurm("scancel", job := hold()[1])
    return job


def test_a_sweep_and_a_population_match_a_local_run_without_accounting():
    assert "accounting storage is disabled" in subprocess.getoutput("sacct")
    call("snakemake", *PROFILE)
    assert jobs("%T") == ["COMPLETED", "COMPLETED"]
    for sweep in "cycles", "invasion":
        assert_as_local(sweep)
        assert Path(f"results/figures/{sweep}.png").read_bytes().startswith(b"\x89PNG")
        assert Path(f"results/figures/{sweep}.pdf").read_bytes().startswith(b"%PDF")
        assert sweep in Path("results/report.html").read_text()


def test_two_ranks_match_a_local_run():
    use_ranks(PMIX)
    edit("# slurm_account: my-project", "slurm_account: physics")
    look_often()
    call("snakemake", *PROFILE)
    assert jobs("%T %C %a") == ["COMPLETED 2 physics"] * 2
    assert_as_local("cycles")
    assert_as_local("invasion")
    assert Path("results/report.html").exists()


@pytest.mark.parametrize(
    ("sweep", "ranks", "mishaps"),
    [
        ("alone", 1, {warn: "FAILED", time_out: "TIMEOUT", cancel: "CANCELLED"}),
        ("pair", 2, {warn: "FAILED", cancel: "CANCELLED"}),
    ],
    ids=["one rank", "two ranks"],
)
def test_a_stopped_job_saves_its_work_and_the_next_resumes(sweep, ranks, mishaps):
    use("long.yaml")
    look_often()
    if ranks > 1:
        use_ranks(PMIX)
    with started("snakemake", f"results/{sweep}.nc", *PROFILE) as workflow:
        advance(workflow, ranks, checkpoints=4)
        for mishap in mishaps:
            wait_until_saved(mishap(workflow), workflow)
            advance(workflow, ranks)
        finish(workflow)
    assert jobs("%T") == [*mishaps.values(), "COMPLETED"]
    assert_as_local(sweep)
    assert not positions()


def test_ctrl_c_and_then_a_wrong_partition_lose_nothing():
    use("long.yaml")
    look_often()
    command = "snakemake", "results/alone.nc", *PROFILE
    with started(*command) as workflow:
        advance(workflow, 1, checkpoints=4)
        hold()
        os.killpg(workflow.pid, signal.SIGINT)
        finish(workflow, fails=True)
    wait_until(lambda: jobs("%T") == ["CANCELLED"])
    wait_until_saved(*jobs("%i"), None)

    before = {path: path.read_bytes() for path in Path("results").rglob("*") if path.is_file()}
    edit("# slurm_partition: batch", "slurm_partition: nowhere")
    assert "Invalid partition name specified" in call(*command, fails=True)
    assert {path: path.read_bytes() for path in before} == before

    edit("slurm_partition: nowhere", "slurm_partition: batch")
    with started(*command) as workflow:
        advance(workflow, 1)
        finish(workflow)
    assert_as_local("alone")


def test_more_ranks_than_the_partition_has_cpus_are_refused():
    edit("ranks: 1", "ranks: 3")
    assert "its partition has 2 CPUs" in call("snakemake", *PROFILE, fails=True)


def test_a_workflow_in_a_job_submits_its_merge_to_a_short_partition():
    edit("# slurm_partition: batch", "slurm_partition: short")
    look_often()
    submit_merges()
    slurm("sbatch", "--wait", "--mem=500", "--wrap=snakemake results/cycles.nc --profile slurm")
    assert jobs("%T %l") == jobs("%T %l", "merge_large") == ["COMPLETED 8:00"]
    assert_as_local("cycles")


def test_mpiexec_can_start_a_jobs_ranks():
    use_ranks("mpiexec")
    look_often()
    call("snakemake", "results/cycles.nc", *PROFILE)
    assert jobs("%T %C") == ["COMPLETED 2"]
    assert_as_local("cycles")


def test_rsp_run_uses_an_allocation():
    command = f"rsp run config/config.yaml results/cycles.nc --mpi 2 --launcher '{PMIX}'"
    slurm("sbatch", "--wait", "--ntasks=2", f"--wrap={command}")
    assert_as_local("cycles")
