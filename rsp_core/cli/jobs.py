"""The workflow's jobs: python -m rsp_core.cli.jobs PLAN JOB [NAME].

Each imports what it alone needs, since a shard would otherwise wait for xarray and matplotlib.
"""

import sys
from collections.abc import Callable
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


def claims(plan: Plan) -> None:
    from rsp_core.claims.table import write_claims

    write_claims(plan.config)


def report(plan: Plan) -> None:
    from rsp_core.report.page import write_report

    write_report(plan.config)


if __name__ == "__main__":
    plan_path, job, *names = sys.argv[1:]
    jobs: list[Callable[..., None]] = [shard, merge, draw, claims, report]
    with short_errors():
        {each.__name__: each for each in jobs}[job](load_plan(Path(plan_path)), *names)
