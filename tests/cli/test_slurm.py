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

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")

PROFILE = Path("slurm/config.yaml")


@pytest.fixture
def submit(long_config, tmp_path, monkeypatch):
    """Run the long config in a folder from `rsp init`. Returns the output and the submissions."""
    (records := tmp_path / "cluster").mkdir()
    script = records / "stand_in.py"
    script.write_text(f"#!{sys.executable}\n{Path(__file__).with_name(script.name).read_text()}")
    script.chmod(0o755)
    shutil.copy(Path(__file__).with_name("commands.py"), records)
    for name in "sbatch", "srun", "squeue", "sacct", "sacctmgr", "scontrol", "sinfo":
        (records / name).symlink_to(script)
    monkeypatch.setenv("PATH", f"{records}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("STAND_IN", str(records))
    call("rsp", "init", ".")
    shutil.move(long_config(), "config/config.yaml")
    edit("keep-going", "slurm-init-seconds-before-status-checks: 1\nkeep-going")  # From 40.

    def run(*targets, fails=False):
        output = call("snakemake", *targets, "--profile", "slurm", fails=fails)
        return output, [json.loads(path.read_text()) for path in sorted(records.glob("*.json"))]

    return run


def edit(old, new):
    assert old in PROFILE.read_text()
    PROFILE.write_text(PROFILE.read_text().replace(old, new))


def test_only_simulations_are_submitted_and_one_that_times_out_resumes(
    submit, check_long_result, monkeypatch
):
    monkeypatch.setenv("STAND_IN_TIMES_OUT", "1")
    _, (first, second) = submit()
    check_long_result()
    assert Path("results/report.html").exists()
    assert (first["state"], first["checkpoints"]) == ("TIMEOUT", 2)
    assert (second["state"], second["checkpoints"]) == ("COMPLETED", 0)
    assert (first["partition"], first["ntasks"], first["signal"]) == ("batch", "1", "TERM@60")
    assert 10 < first["minutes"] < second["minutes"]
    assert 200 < first["mem_per_cpu"] < second["mem_per_cpu"]


def test_a_job_of_two_ranks_in_a_chosen_partition_and_account(mpi, submit, check_long_result):
    edit("# slurm_partition: batch", "slurm_partition: long")
    edit("# slurm_account: my-project", "slurm_account: physics")
    edit("ranks: 1", "ranks: 2")
    edit("time_limit: 4h", "time_limit: 5m")
    edit("# launcher: srun --mpi=pmix", "launcher: srun --cpu-bind=none")
    _, (job,) = submit(RESULT)
    check_long_result()
    chosen = {"partition": "long", "account": "physics", "ntasks": "2", "minutes": 5}
    assert chosen.items() <= job.items()


def test_a_wrong_partition_shows_slurms_reason(submit):
    edit("# slurm_partition: batch", "slurm_partition: nowhere")
    output, jobs = submit(RESULT, fails=True)
    assert "Invalid partition name specified" in output
    assert not jobs


def test_a_large_merge_is_a_job_of_its_own(submit, check_long_result):
    snakefile = Path("Snakefile")
    lowered = "from rsp_core.cli import requests\nrequests._SMALL_SECONDS = 0\n"
    snakefile.write_text(lowered + snakefile.read_text())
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
