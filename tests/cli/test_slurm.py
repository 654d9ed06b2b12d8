"""The profile, through the real executor plugin, with stand-ins for SLURM's commands."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from rsp_core.cli import requests
from rsp_core.sweep.workers import Workers
from tests.cli.commands import RESULT, call
from tests.cli.profile import edit, look_often, submit_merges

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")


@pytest.fixture
def submit(long_config, tmp_path, monkeypatch):
    """Run the long config in a folder from `rsp init`. Returns the output and the submissions."""
    (records := tmp_path / "cluster").mkdir()
    script = records / "stand_in.py"
    script.write_text(f"#!{sys.executable}\n{Path(__file__).with_name(script.name).read_text()}")
    script.chmod(0o755)
    shutil.copy(Path(__file__).with_name("commands.py"), records)
    for name in "sbatch", "srun", "squeue", "sacct", "sacctmgr", "sshare", "scontrol", "sinfo":
        (records / name).symlink_to(script)
    monkeypatch.setenv("PATH", f"{records}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("STAND_IN", str(records))
    monkeypatch.setenv("SLURM_CONF", "slurm.conf")
    call("rsp", "init", ".")
    shutil.move(long_config(), "config/config.yaml")
    look_often(1)

    def run(*targets, fails=False):
        output = call("snakemake", *targets, "--profile", "slurm", fails=fails)
        return output, [json.loads(path.read_text()) for path in sorted(records.glob("*.json"))]

    return run


@pytest.mark.parametrize(
    ("mishap", "state"), [("warning", "FAILED"), ("limit", "TIMEOUT"), ("scancel", "CANCELLED")]
)
def test_only_simulations_are_submitted_and_one_that_is_stopped_resumes(
    submit, check_long_result, monkeypatch, mishap, state
):
    monkeypatch.setenv("STAND_IN_MISHAP", mishap)
    _, (first, second) = submit()
    check_long_result()
    assert Path("results/report.html").exists()
    assert (first["state"], first["checkpoints"]) == (state, 2)
    assert (second["state"], second["checkpoints"]) == ("COMPLETED", 0)
    assert (first["partition"], first["ntasks"], first["signal"]) == ("batch", "1", "TERM@60")
    assert 10 < first["minutes"] < second["minutes"]
    assert 200 < first["mem_per_cpu"] < second["mem_per_cpu"]


@pytest.mark.parametrize(
    ("launcher", "limit", "minutes"), [("srun --mpi=pmix", "5m", 5), ("mpiexec", "4h", 8)]
)
def test_a_job_of_two_ranks_in_a_chosen_partition_and_account(
    mpi, submit, check_long_result, launcher, limit, minutes
):
    edit("# slurm_partition: batch", "slurm_partition: short")
    edit("# slurm_account: my-project", "slurm_account: physics")
    edit("ranks: 1", "ranks: 2")
    edit("time_limit: 4h", f"time_limit: {limit}")
    edit("# launcher: srun --mpi=pmix", f"launcher: {launcher}")
    _, (job,) = submit(RESULT)
    check_long_result()
    chosen = {"partition": "short", "account": "physics", "ntasks": "2", "minutes": minutes}
    assert chosen.items() <= job.items()


def test_a_wrong_partition_shows_slurms_reason_and_touches_nothing(submit):
    edit("# slurm_partition: batch", "slurm_partition: nowhere")
    output, jobs = submit(RESULT, fails=True)
    assert output.count("Invalid partition name specified") == 1
    assert not jobs
    assert not Path("results").exists()


def test_a_job_that_srun_never_started_is_tried_again(submit, check_long_result, monkeypatch):
    monkeypatch.setenv("STAND_IN_MISHAP", "no launch")
    edit("latency-wait: 60", "latency-wait: 1")
    _, jobs = submit(RESULT)
    check_long_result()
    assert [job["state"] for job in jobs] == ["FAILED", "COMPLETED"]


def test_a_workflow_in_a_job_submits_a_large_merge(submit, check_long_result, monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    submit_merges()
    _, jobs = submit(RESULT)
    check_long_result()
    assert [job["comment"].split("_wild")[0] for job in jobs] == [
        "rule_simulate",
        "rule_merge_large",
    ]


def test_a_run_far_longer_than_the_limit_gets_enough_attempts(plan_sweep):
    plan = plan_sweep(
        {"cluster": True, "time_limit": "1h"}, agents=10**4, duration=1e10, interval=1e6
    )
    assert requests.retries(plan) * 58 * 60 > 2 * plan.wall_seconds(1) > 10**5
    assert Workers(time_limit="1h").minutes(plan.wall_seconds(1), attempt=9) == 60
