"""What can go wrong with real processes, and what must be true afterwards."""

import os
import random
import resource
import signal
import time
from pathlib import Path

import pytest
import xarray as xr

from tests.cli.commands import (
    CHECKPOINTS,
    RESULT,
    call,
    finish,
    let_play,
    shard_times,
    simulators,
    started,
    wait_for,
    wait_until,
)

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")


@pytest.mark.parametrize("victim", ["rank", "job", "snakemake", "all"])
def test_the_same_command_finishes_after_a_kill(request, long_config, check_long_result, victim):
    options = ["--cores", "2"]
    if victim == "rank":
        request.getfixturevalue("mpi")
        options = ["--mpi", "2"]
    command = "rsp", "run", long_config(checkpoint_seconds=0.1), RESULT, *options
    chance = random.Random(victim)
    with started(*command) as process:
        wait_for(CHECKPOINTS, process)
        time.sleep(chance.uniform(0, 0.4))
        if victim == "all":
            os.killpg(process.pid, signal.SIGKILL)
        elif victim == "snakemake":
            process.kill()  # Its jobs live on, beside the next workflow's.
        else:
            chance.choice(wait_until(lambda: simulators(process), process)).kill()
        assert process.wait(100) != 0
        call(*command)
    check_long_result()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_every_process_saves_the_work(long_config, check_long_result, number):
    command = "rsp", "run", long_config(), RESULT, "--cores", "1"
    interruptible = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(*command, **interruptible) as process:
        (job,) = wait_until(lambda: simulators(process), process)
        let_play(job)
        os.killpg(process.pid, number)
        assert "with the work so far saved" in finish(process, fails=True)
    assert len(list(Path().glob(CHECKPOINTS))) == 2
    call(*command)
    check_long_result()
    assert not list(Path().glob(CHECKPOINTS))


def test_a_kill_while_merging_keeps_the_previous_results(write_config):
    call("rsp", "run", write_config(seed=[1, 2]), RESULT)
    before = RESULT.read_bytes()
    command = "rsp", "run", write_config(seed=[2, 1], mean_field=True), RESULT
    with started(*command) as process:
        wait_for("results/.partial-*", process)
    assert RESULT.read_bytes() == before
    call(*command)
    assert xr.load_dataset(RESULT).seed.values.tolist() == [2, 1]
    assert not list(Path("results").glob(".partial-*"))


def test_a_second_workflow_is_turned_away(long_config, check_long_result):
    with started("rsp", "run", long_config(), RESULT, "--cores", "1") as first:
        wait_for("results/.store/plans/*/plan.json", first)
        first.send_signal(signal.SIGSTOP)
        refusal = call("rsp", "run", "my.yaml", fails=True)
        assert "another workflow is using results" in refusal
        assert "type: rm -- results/.store/lock" in refusal
        assert "another workflow" in call("rsp", "prune", "my.yaml", "--yes", fails=True)
        first.send_signal(signal.SIGCONT)
        finish(first)
    check_long_result()


def test_a_truncated_shard_is_computed_again_while_the_results_are_open(write_config, simulate):
    call("rsp", "run", write_config(seed=[1, 2]), RESULT)
    (shard,) = shard_times()
    os.truncate(shard, shard.stat().st_size // 2)
    with xr.open_dataset(RESULT) as notebook:
        assert f"{shard} is damaged" in call("rsp", "run", write_config(seed=[2, 1]), RESULT)
        old = notebook.weight.load()
    xr.testing.assert_identical(old, simulate(epsilon=0.1, duration=1000, seed=[1, 2]).weight)
    xr.testing.assert_identical(xr.load_dataset(RESULT).weight, old.sel(seed=[2, 1]))


@pytest.mark.parametrize("seeds", [[2, 1], [1, 2, 3, 4]], ids=["merging", "simulating"])
def test_a_full_disk_harms_nothing(write_config, seeds):
    """A limit on the size of files stands in for the disk, below that of the earlier results."""
    call("rsp", "run", write_config(seed=[1, 2], duration=1e5), RESULT)
    before = RESULT.read_bytes(), shard_times()
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))}
    output = call("rsp", "run", write_config(seed=seeds, duration=1e5), RESULT, fails=True, **full)
    assert "there is no room to write in results" in output
    assert (RESULT.read_bytes(), shard_times()) == before
    assert not list(Path("results").rglob(".partial-*"))
