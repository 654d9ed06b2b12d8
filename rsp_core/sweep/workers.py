"""Who will do the work: how finely to divide it for them, and what to ask a scheduler for."""

import math
import shlex
from typing import Annotated

from pydantic import Field, StringConstraints

from rsp_core.sweep.schema import Section

MOST_JOBS = 2000
_MOST_SHARDS_PER_RANK = 16
_FILE_SECONDS = 0.01  # What one more shard adds to the merge.
# A job that is any shorter spends too much of its time starting, or in the queue.
_LEAST_LOCAL_SECONDS, _LEAST_QUEUED_SECONDS = 1, 120
_SPARE_MINUTES = 10
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60}


class Choices(Section):
    """What users set, in the profile or on the command line."""

    ranks: int = Field(default=1, ge=1, le=100_000, description="a whole number from 1 to 100,000")
    launcher: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = Field(
        default=None, description="a command, such as mpiexec or srun"
    )
    # With a unit, since YAML would turn SLURM's 4:00:00 into the plain number 14400.
    time_limit: str = Field(
        default="4h",
        pattern=r"^[1-9][0-9]* ?[mhd]$",
        description="a whole number with its unit, such as 90m, 4h or 2d",
    )


class Workers(Choices):
    slots: int = 1  # Jobs that can run at once.
    cluster: bool = False

    @property
    def most_minutes(self) -> int:
        return int(self.time_limit[:-1]) * _MINUTES[self.time_limit[-1]]

    @property
    def launch(self) -> list[str]:
        """What goes before a job's command."""
        if self.ranks == 1:
            return []
        launcher = self.launcher or ("srun" if self.cluster else "mpiexec")
        return [*shlex.split(launcher), "-n", str(self.ranks)]

    def job_seconds(self, total: float) -> float:
        """The core-seconds that a job should take, out of this total for all sweeps."""
        each = total / (self.slots * self.ranks)
        if self.cluster:
            # A third of the limit leaves room for a slow node.
            waves = max(1, math.ceil(each / (60 * self.most_minutes / 3)))
            return self.ranks * max(_LEAST_QUEUED_SECONDS, each / waves)
        # More waves even out errors in the estimates, but each pays for starting Python.
        waves = 1 if self.slots == 1 else max(1, math.ceil(math.sqrt(each) / 3))
        return self.ranks * max(_LEAST_LOCAL_SECONDS, each / waves)

    def shards_per_job(self, seconds: float, total: float) -> int:
        """For a job of so many core-seconds, in a sweep of this total.

        Ranks idle for half a shard at the end, and the merge opens each. This balances the two.
        """
        if self.ranks == 1:
            return 1
        per_rank = math.ceil(seconds / self.ranks / math.sqrt(2 * _FILE_SECONDS * total))
        return self.ranks * min(_MOST_SHARDS_PER_RANK, per_rank)

    def minutes(self, seconds: float, attempt: int) -> int:
        """The time to ask for. Estimates can be out by a factor of two."""
        return min(self.most_minutes, attempt * (_SPARE_MINUTES + math.ceil(2 * seconds / 60)))

    def retries(self, seconds: float) -> int:
        """Three for mishaps, and as many as a job needs to outlast the time limit."""
        # SLURM's warning takes up to two minutes off each attempt.
        return 3 + int(2 * seconds / 60 / max(0.5, self.most_minutes - 2))


def megabytes(size: int, attempt: int) -> int:
    """The memory to ask for. Retries that only continue a long run should not ask for ever more."""
    return math.ceil(size / 1e6 * min(attempt, 4))
