"""What the workflow's jobs ask Snakemake, and through it a scheduler, to give them."""

from collections.abc import Callable
from typing import Any

from rsp_core.sweep.needs import BASE_BYTES
from rsp_core.sweep.plan import Plan
from rsp_core.sweep.workers import megabytes

# A merge that takes more than either does not belong on a login node.
_SMALL_SECONDS, _SMALL_BYTES = 120, 10**9
# The plugin's own srun lacks SLURM's variables. A job with the key `mpi` is spared it, and with
# this value is not refused for having only one task.
_NO_SRUN = ""

type Resources = dict[str, int | str | Callable[..., int]]


def simulation(plan: Plan) -> Resources:
    workers = plan.workers

    def working_bytes(wildcards: Any) -> int:
        return plan.needs[plan.jobs[int(wildcards.job)][0].sweep].working_bytes

    if not workers.cluster:
        return {
            "mem_mb": lambda wildcards: megabytes(BASE_BYTES + working_bytes(wildcards), 1),
            "simulations": 1,
        }
    return {
        "mpi": workers.launch[0] if workers.launch else _NO_SRUN,
        "tasks": workers.ranks,
        # A node may have twice the lanes, and the job has two Snakemake processes around it.
        "mem_mb_per_cpu": lambda wildcards, attempt: megabytes(
            (1 + 2 // workers.ranks) * BASE_BYTES + 2 * working_bytes(wildcards), attempt
        ),
        "runtime": lambda wildcards, attempt: workers.minutes(
            plan.wall_seconds(int(wildcards.job)), attempt
        ),
    }


def retries(plan: Plan) -> int:
    return plan.workers.retries(max(map(plan.wall_seconds, plan.jobs), default=0))


def large_merges(plan: Plan) -> list[str]:
    return [
        name
        for name, needs in plan.needs.items()
        if plan.workers.cluster
        and (needs.merge_seconds > _SMALL_SECONDS or needs.merge_bytes > _SMALL_BYTES)
    ]


def large_merge(plan: Plan) -> Resources:
    return {
        "mpi": _NO_SRUN,
        "mem_mb_per_cpu": lambda wildcards, attempt: megabytes(
            2 * (BASE_BYTES + plan.needs[wildcards.sweep].merge_bytes), attempt
        ),
        "runtime": lambda wildcards, attempt: plan.workers.minutes(
            plan.needs[wildcards.sweep].merge_seconds, attempt
        ),
    }
