"""`rsp plan` and `rsp prune`: what a config needs, against what is stored."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click
from tabulate import tabulate

from rsp_core.runtime import machine
from rsp_core.sweep import costs, freshness, needs
from rsp_core.sweep.catalogue import read_catalogue
from rsp_core.sweep.config import read_config
from rsp_core.sweep.lock import lock
from rsp_core.sweep.plan import discard_plans, make_plan
from rsp_core.sweep.surplus import Surplus, find_surplus, remove_surplus
from rsp_core.sweep.workers import Workers

_HEADERS = "Sweep", "Runs", "Stored", "Core-hours", "Memory", "Disk", ""
# A sweep's jobs, its figure and its share of Snakemake take about as long as so many starts.
_OTHER_STARTS = 5


def show_plan(path: Path) -> None:
    config = read_config(path)
    catalogue = read_catalogue(config.layout)
    plan = make_plan(config, Workers(), list(config.sweeps), catalogue.shards)
    rows: list[tuple[str, int, int, float, int, int, str]] = []
    for name, sweep in config.sweeps.items():
        stored, working_bytes, merge_bytes, seconds = plan.needs[name]
        own = [shard for shard in plan.shards[name] if shard.sweep == name]
        seconds += _OTHER_STARTS * costs.start_seconds() + sum(shard.seconds for shard in own)
        memory = max(merge_bytes, needs.BASE_BYTES + working_bytes if own else 0)
        disk = needs.peak_disk(sweep, sum(shard.end - shard.begin for shard in own))
        if freshness.is_current(config, name):
            rows.append((name, sweep.grid.size, stored, 0, 0, 0, "up to date"))
        else:
            rows.append((name, sweep.grid.size, stored, seconds, memory, disk, ""))
    if len(rows) > 1:
        _, runs, kept, times, memories, disks, _ = zip(*rows, strict=True)
        rows.append(("Total", sum(runs), sum(kept), sum(times), max(memories), sum(disks), ""))
    if rows:
        cells, sides = [_cells(*row) for row in rows], ["left", *["right"] * 5, "left"]
        click.echo(tabulate(cells, _HEADERS, "plain", colalign=sides, disable_numparse=True))
        click.echo(
            "\nEstimates of what is left to do. Memory is for each core; disk is at its peak, "
            "before compression."
        )
    if others := len(config.requests) - len(config.sweeps) + bool(config.pennies):
        click.echo(f"Entries that play no agents are not estimated. The config has {others}.")
    if catalogue.shards or catalogue.damaged:
        surplus = find_surplus(config.layout, list(config.sweeps.values()), catalogue)
        if surplus.files or surplus.mixed:
            click.echo(f"This config does not need {_describe(surplus)}. See `rsp prune`.")


def _cells(
    name: str, runs: int, stored: int, seconds: float, memory: int, disk: int, note: str
) -> list[str]:
    hours = float(f"{seconds / 3600:.2g}")
    estimates = [f"{hours:,.10g}", machine.size(memory), machine.size(disk)]
    return [name, f"{runs:,}", f"{stored:,}", *(estimates if seconds else ["-"] * 3), note]


def prune(paths: Sequence[Path], confirm: Callable[[], bool]) -> None:
    configs = [read_config(path) for path in paths]
    layout = configs[0].layout
    if len({config.results.resolve() for config in configs}) > 1:
        raise ValueError("these configs have different `results` folders; prune one at a time")
    if not layout.shards.parent.exists():
        click.echo(f"Nothing is stored in {layout.folder}.")
        return
    with lock(layout):
        sweeps = [sweep for config in configs for sweep in config.sweeps.values()]
        surplus = find_surplus(layout, sweeps, read_catalogue(layout))
        if not (surplus.files or surplus.mixed):
            click.echo("Everything that is stored is needed.")
            return
        click.echo(f"No sweep in {' or '.join(map(str, paths))} needs {_describe(surplus)}.")
        names = {name for config in configs for name in config.requests}
        if others := sorted({path.stem for path in layout.folder.glob("*.nc")} - names):
            click.echo(f"Other results files stay, but may lose their runs: {', '.join(others)}.")
        if confirm():
            discard_plans(layout)
            remove_surplus(surplus)
            click.echo("Removed.")


def _describe(surplus: Surplus) -> str:
    return f"{machine.size(surplus.size)} of the store, with {surplus.runs:,} finished runs"
