"""Computing a job's shards, so that an interruption loses little."""

from rsp_core.runtime.pace import Pace
from rsp_core.runtime.progress import progress_lines
from rsp_core.runtime.ranks import Team
from rsp_core.sweep import needs, store
from rsp_core.sweep.catalogue import locate, read_catalogue
from rsp_core.sweep.checkpoints import Checkpoints
from rsp_core.sweep.plan import Plan, Shard
from rsp_core.sweep.player import Player
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import Form, read_runs, write_runs


def run_job(plan: Plan, job: int, pace: Pace, team: Team) -> None:
    shards = plan.jobs[job]
    sharing = min(team.neighbours, len(shards))
    needs.require_room(sharing * plan.needs[shards[0].sweep].working_bytes, sharing)
    report, handed_out = progress_lines(f"Sweep {shards[0].sweep}", len(shards)), 0
    for number in team.share(len(shards)):
        if team.leads:
            report(number - handed_out)
            handed_out = number
        pace.saved()
        compute_shard(plan, shards[number], pace, team)


def compute_shard(plan: Plan, shard: Shard, pace: Pace, team: Team) -> None:
    """At each checkpoint, the finished runs become a part of the shard. A retry skips those."""
    sweep, layout = plan.config.sweeps[shard.sweep], plan.layout
    rows = plan.rows(shard)
    keys = store.run_keys(sweep.grid, rows)
    left = locate(sweep, keys, read_catalogue(layout, shard.name).shards).missing
    checkpoints = Checkpoints(layout, sweep, rows[left], keys[left])
    player = Player(sweep, checkpoints, team, f"Shard {shard.name[:8]}")
    while True:
        write_runs(layout.shards, sweep, Form.of(sweep), player.play(pace), shard.name)
        if not player.flight:
            break
        plan.require_latest()
        player.save()
        pace.saved()
    checkpoints.remove(list(checkpoints.saved))
    _join_parts(sweep, layout, shard.name, keys)


def _join_parts(sweep: Sweep, layout: store.Layout, name: str, keys: store.Keys) -> None:
    if not (parts := list(layout.shards.glob(f"{name}-*.nc"))):
        return
    groups = (
        runs
        for part, _, places in locate(sweep, keys, read_catalogue(layout, name).shards)
        for _, runs in read_runs(part.path, places, sweep.trajectories)
    )
    write_runs(layout.shards, sweep, Form.of(sweep), groups)
    for path in parts:
        path.unlink(missing_ok=True)
