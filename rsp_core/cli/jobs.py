"""The workflow's jobs: python -m rsp_core.cli.jobs PLAN JOB [ARGUMENT]....

Imports are lazy, since a simulation would otherwise wait for xarray and matplotlib.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from rsp_core.cli.errors import short_errors
from rsp_core.runtime import ranks
from rsp_core.runtime.pace import Pace
from rsp_core.sweep.plan import Plan, load_plan
lazy from rsp_core.claims.table import write_claims
lazy from rsp_core.figures.draw import draw as draw_figure
lazy from rsp_core.report.page import write_report
lazy from rsp_core.report.pennies_job import run_pennies
lazy from rsp_core.sweep.calculations import write_calculation
lazy from rsp_core.sweep.merge import merge as merge_sweep
lazy from rsp_core.sweep.shard import run_job


def simulate(plan: Plan, job: str) -> None:
    pace = Pace(plan.config.checkpoint_seconds)
    with ranks.team(plan.workers.ranks) as team, pace.catching_signals():
        run_job(plan, int(job), pace, team)
    # The job says so itself, as srun can report success for one that it failed to start.
    if team.leads:
        plan.require_latest()
        plan.receipt(job).touch()


def merge(plan: Plan, name: str) -> None:
    if name not in plan.config.sweeps:
        write_calculation(plan, name)
        return
    for notice in merge_sweep(plan, name):
        print(f"Sweep {name}: {notice}", file=sys.stderr)


def draw(plan: Plan, name: str) -> None:
    draw_figure(plan.config, name)


def claims(plan: Plan) -> None:
    write_claims(plan.config)


def report(plan: Plan) -> None:
    write_report(plan.config)


def pennies(plan: Plan, job: str, threads: str) -> None:
    run_pennies(plan.config, job, int(threads))


if __name__ == "__main__":
    folder, job, *names = sys.argv[1:]
    jobs: list[Callable[..., None]] = [simulate, merge, draw, claims, report, pennies]
    with short_errors():
        {each.__name__: each for each in jobs}[job](load_plan(Path(folder)), *names)
