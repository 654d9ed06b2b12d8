"""The workflow's jobs: python -m rsp_core.cli.jobs PLAN {shard,merge,draw} NAME.

Each imports what it alone needs, since a shard would otherwise wait for xarray and matplotlib.
"""

import sys
from pathlib import Path

from rsp_core.cli.errors import short_errors
from rsp_core.sweep.plan import Plan, load_plan


def shard(plan: Plan, name: str) -> None:
    from rsp_core.sweep.shard import write_shard

    write_shard(*plan.find(name), plan.layout.shard(name))


def merge(plan: Plan, name: str) -> None:
    from rsp_core.sweep.calculations import write_calculation
    from rsp_core.sweep.merge import merge

    if name not in plan.config.sweeps:
        write_calculation(plan.config, name)
        return
    for notice in merge(plan, name):
        print(f"Sweep {name}: {notice}", file=sys.stderr)


def draw(plan: Plan, name: str) -> None:
    from rsp_core.figures.draw import draw

    draw(plan.config, name)


if __name__ == "__main__":
    plan_path, job, job_name = sys.argv[1:]
    with short_errors():
        {"shard": shard, "merge": merge, "draw": draw}[job](load_plan(Path(plan_path)), job_name)
