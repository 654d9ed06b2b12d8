"""Sweeps at scale: ranks, overheads, a million runs, the plan's estimates, and a projection.

python -m benchmarks.cluster [ranks] [size] [estimates] [projection]
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from benchmarks.timing import table
from benchmarks.workflow import FIGURE_10, PAPER, RATES, RSP, SHORT, folder_with, rsp_run
from rsp_core.sweep.catalogue import read_catalogue
from rsp_core.sweep.shard_files import read_runs
from rsp_core.sweep.store import Layout
from rsp_core.sweep.workers import Workers

PROBE = Path(__file__).resolve().with_name("probe")
MINUTES = {**FIGURE_10, "theory": False, "seed": {"from": 0, "to": 11}}
LONG = {"memory": 30, "epsilon_m2": 8, "payoffs": [2, 1, 1]}
SHAPES = {
    "Figure 10": FIGURE_10,
    "Figure 7": PAPER["sweeps"]["figure_07"],
    "One short run": {**SHORT, "epsilon": 0.1},
    "50,000 seeds of it": {**SHORT, "epsilon": 0.1, "seed": {"from": 1, "to": 50_000}},
    "3 agents": {**LONG, "agents": 3, "duration": 3e8, "interval": 1000},
    "3,000,000 agents, 5 rates": {
        **LONG,
        "epsilon_m2": [2, 4, 6, 8, 10],
        "agents": 3_000_000,
        "duration": 200,
    },
    "Memory 3,000": {**LONG, "memory": 3000, "agents": 700, "periods": 8},
    "10,000,000 samples": {**LONG, "agents": 30, "duration": 1e7, "interval": 1},
}


def run(*options, **keywords):
    """Make the results file. Returns the wall and CPU time, and each job's own record."""
    with tempfile.TemporaryDirectory() as records:
        environment = os.environ | {"PYTHONPATH": str(PROBE), "RSP_PROBE": records}
        rsp, verb, config, *quiet = rsp_run("config.yaml")
        command = [rsp, verb, config, "results/a.nc", *quiet, *options]
        begin, before = time.perf_counter(), os.times()
        subprocess.run(command, env=environment, check=True, capture_output=True, **keywords)
        wall, cpu = time.perf_counter() - begin, sum(os.times()[2:4]) - sum(before[2:4])
        jobs = [SimpleNamespace(**json.loads(p.read_text())) for p in Path(records).iterdir()]
    merge = next((job for job in jobs if job.job == "merge"), None)
    return SimpleNamespace(wall=wall, cpu=cpu, jobs=jobs, merge=merge)


def size_of(pattern):
    return sum(path.stat().st_size for path in Path("results").glob(pattern))


def ranks():
    row, alone = table("Workers", "Wall time", "Speed-up", "In the kernel", "Overhead"), None
    for option, count in ("--mpi", 1), ("--mpi", 2), ("--cores", 2):
        with folder_with(MINUTES):
            done = run(option, str(count), *(["--cores", "1"] if count == 1 else []))
        alone = alone or done.wall
        kernel = sum(job.kernel for job in done.jobs) / count
        times = f"{done.wall:.0f} s", f"{alone / done.wall:.2f}×", f"{kernel:.0f} s"
        row(f"`{option} {count}`", *times, f"{done.wall / kernel - 1:.1%}")


def size():
    row = table("Runs", "Results", "Planning", "In all", "Merge", "Its memory", "Files")
    for seeds, trajectories in (100, False), (1000, False), (100, True), (1000, True):
        sweep = {**SHORT, "epsilon": RATES, "seed": {"from": 1, "to": seeds}}
        with folder_with({**sweep, "trajectories": trajectories}):
            planning = run("--dry-run").wall
            done = run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)))
            files = sum(path.is_file() for path in Path().rglob("*"))
            times = (f"{seconds:.1f} s" for seconds in (planning, done.wall, done.merge.wall))
            result, peak = size_of("a.nc") / 1e6, done.merge.peak / 1e6
            row(f"{1000 * seeds:,}", f"{result:,.0f} MB", *times, f"{peak:.0f} MB", str(files))


def estimates():
    """Each of the figures that `rsp plan` prints, over what the workflow then uses."""
    row, units = table("Sweep", "CPU time", "Time", "Memory", "Disk"), {"MB": 1e6, "GB": 1e9}
    for title, sweep in SHAPES.items():
        with folder_with(sweep):
            printed = subprocess.check_output([RSP, "plan", "config.yaml"], text=True)
            *_, hours, memory, memory_unit, disk, disk_unit = printed.splitlines()[1].split()
            done = run()
            copies = 1 + sweep.get("trajectories", True)
            ratios = (
                3600 * float(hours) / done.cpu,
                float(memory) * units[memory_unit] / max(job.peak for job in done.jobs),
                float(disk)
                * units[disk_unit]
                / (size_of("**/shards/*") + copies * size_of("a.nc")),
            )
        row(title, f"{done.cpu:.0f} s", *(f"{ratio:.2f}" for ratio in ratios))


def projection():
    """A million runs of Figure 10's kind, each ten times as long, on jobs of 100 ranks."""
    runs, ranks_per_job = 10**6, 100
    with folder_with({**MINUTES, "seed": 0}):
        kernel = sum(job.kernel for job in run().jobs) / 192 * 10 * runs
    short = {**SHORT, "epsilon": RATES, "trajectories": False}
    with folder_with({**short, "seed": {"from": 1, "to": 1000}}):
        planning = run("--dry-run").wall
        merging = run().merge.wall
    with folder_with({**SHORT, "epsilon": 0.1, "seed": [0, 1]}):
        done = run("--mpi", "2")
        # A submitted job starts Snakemake twice, and then its ranks.
        start = 2 * run().wall + max(job.wall for job in done.jobs if job.job == "simulate")
        begin = time.perf_counter()
        for _ in range(200):
            for shard in read_catalogue(Layout(Path("results"))).shards:
                list(read_runs(shard.path, np.arange(1), trajectories=False))
        per_file = (time.perf_counter() - begin) / 400
    print(f"\nKernel {kernel / 3600:,.0f} core-hours. Planning {planning:.0f} s, a job's start")
    print(f"{start:.0f} s, merging {merging:.0f} s and {per_file * 1e3:.1f} ms for each shard.")

    row = table("Cores", "Jobs", "Shards", "Kernel", "Starting", "Idle", "Serial", "Efficiency")
    for cores in 1000, 10_000:
        jobs = cores // ranks_per_job
        shards = jobs * Workers(ranks=ranks_per_job).shards_per_job(kernel / jobs, kernel)
        parts = kernel / cores, start, kernel / shards / 2, planning + merging + shards * per_file
        counts = f"{cores:,}", str(jobs), f"{shards:,}"
        row(*counts, *(f"{seconds:,.0f} s" for seconds in parts), f"{parts[0] / sum(parts):.0%}")


if __name__ == "__main__":
    for part in ranks, size, estimates, projection:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
