"""Real ranks, under the mpiexec on the PATH."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.commands import CHECKPOINTS, RESULT, call, shard_times

pytestmark = [
    pytest.mark.usefixtures("mpi"),
    pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning"),
]

SHARING = """
import time
from pathlib import Path
from mpi4py import MPI
from rsp_core.runtime.ranks import team

rank, done = MPI.COMM_WORLD.rank, Path("done")
with team(3) as ranks:
    for task in ranks.share(12):
        # The slow rank is busy until the others have done all the rest.
        while rank == {slow} and len(list(done.iterdir())) < 11:
            ranks.serve()
            time.sleep(0.001)
        (done / f"{{task}} {{rank}}").touch()
"""


@pytest.mark.parametrize("ranks", ["2", "4"])
def test_ranks_give_the_same_bits(long_config, check_long_result, ranks):
    call("rsp", "run", long_config(), RESULT, "--mpi", ranks)
    check_long_result()
    assert len(shard_times()) == 4


@pytest.mark.parametrize("slow", [0, 1])
def test_tasks_go_to_the_ranks_that_are_free(tmp_path, slow):
    (tmp_path / "done").mkdir()
    command = ["mpiexec", "-n", "3", sys.executable, "-c", SHARING.format(slow=slow)]
    crowded = os.environ | {"OMPI_MCA_rmaps_base_oversubscribe": "1"}
    subprocess.run(command, cwd=tmp_path, env=crowded, timeout=100, check=True)
    tasks, ranks = zip(*(map(int, p.name.split()) for p in tmp_path.glob("done/*")), strict=True)
    assert sorted(tasks) == list(range(12))
    assert (set(ranks), ranks.count(slow)) == ({0, 1, 2}, 1)


def launcher(text):
    """A script that is called with -n, the number of ranks, and the job's command."""
    Path("launch").write_text(f"#!/bin/sh\n{text}\n")
    Path("launch").chmod(0o755)
    return "--mpi", "2", "--launcher", "./launch"


def test_an_error_on_one_rank_ends_them_all(write_config):
    config = write_config(seed=[0, 1], agents=1000, duration=1e9, interval=1e7)  # Hours.
    options = launcher('shift 2; exec mpiexec -n 1 "$@" : -n 1 env RSP_INSTRUCTIONS=none "$@"')
    assert "RSP_INSTRUCTIONS is 'none'" in call("rsp", "run", config, *options, fails=True)


def test_separate_worlds_are_refused(write_config):
    options = launcher('shift 2; "$@" & "$@" && wait $!')
    output = call("rsp", "run", write_config(seed=[0, 1]), *options, fails=True)
    assert "in a world of 1: the launcher does not match" in output
    assert not shard_times()
    assert not list(Path().glob(CHECKPOINTS))
