from subprocess import CompletedProcess

import pytest
from snakemake.cli import parse_args
from snakemake.settings.types import ResourceSettings

from rsp_core.cli import partitions
from rsp_core.sweep.workers import Workers

SINFO = """\
debug 30:00 0/8/0/8
batch* 1:30:00 60/4/0/64
long 2-12:00:00 0/16/0/16
7 45:00 0/16/0/16
free infinite 0/0/0/0
"""


@pytest.fixture
def fit(monkeypatch):
    def run(options="", sinfo=SINFO, **choices):
        monkeypatch.setattr("subprocess.getoutput", lambda _: sinfo)
        _, given = parse_args(options.split())
        settings = ResourceSettings(
            default_resources=given.default_resources, overwrite_resources=given.set_resources
        )
        return partitions.fit(Workers(**{"time_limit": "7d", **choices}), settings).most_minutes

    return run


@pytest.mark.parametrize(
    ("options", "minutes"),
    [
        ("", 90),
        ("--default-resources slurm_account=me", 90),
        ("--default-resources slurm_partition=None", 90),
        ("--default-resources slurm_partition=debug", 30),
        ("--default-resources slurm_partition='debug'", 30),
        ("--default-resources slurm_partition=7", 45),
        ("--default-resources slurm_partition=debug,long", 3600),
        ("--set-resources simulate:slurm_partition=long", 3600),
        ("--default-resources slurm_partition=free", 10_080),
        ("--default-resources slurm_partition=debug clusters=other", 10_080),
        ("--default-resources slurm_partition=['debug','long'][attempt>1]", 10_080),
    ],
)
def test_the_time_limit_falls_to_the_partitions(fit, options, minutes):
    assert fit(options) == minutes


def test_a_shorter_limit_stays(fit):
    assert fit(time_limit="20m") == 20


@pytest.mark.parametrize("sinfo", ["sh: 1: sinfo: not found", "debug 30:00 0/8/0/8"])
def test_nothing_changes_without_slurm_or_a_default_partition(fit, sinfo):
    assert fit(sinfo=sinfo, ranks=1000) == 10_080


def test_ranks_must_fit_in_the_partition(fit):
    assert fit(ranks=64) == 90
    with pytest.raises(ValueError, match="65 ranks would never start, as its partition has 64"):
        fit(ranks=65)


def test_sbatch_has_the_last_word_on_a_partition_that_sinfo_does_not_list(fit, monkeypatch):
    answer = CompletedProcess([], 0, "", "sbatch: Job 11 to start at 2027-01-08T13:39:37")
    monkeypatch.setattr("subprocess.run", lambda *_, **__: answer)
    assert fit("--default-resources slurm_partition=private") == 10_080
