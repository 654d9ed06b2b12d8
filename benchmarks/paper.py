"""The default workflow: its time and memory, where the time goes, and what the baseline would take.

python -m benchmarks.paper [BASELINE.py]
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, suppress

import psutil
from threadpoolctl import threadpool_limits

from benchmarks.baseline import baseline_seconds, load_baseline
from benchmarks.workflow import CONFIG, rsp_run
from rsp_core.cli import jobs
from rsp_core.sweep import calculations, merge
from rsp_core.sweep.config import read_config
from rsp_core.sweep.plan import make_plan
from rsp_core.sweep.player import Player
from rsp_core.sweep.workers import Workers


def run_workflow():
    """Wall time, CPU time, the part of it in Snakemake itself, and all processes' peak memory."""
    begin, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    process, own, peak = psutil.Popen(rsp_run(CONFIG), stdout=subprocess.DEVNULL), 0, 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            own = sum(process.cpu_times()[:2])
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit("The workflow failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - begin, sum(after[:2]) - sum(before[:2]), own, peak


def time_the_parts(plan):
    """Do every job again in this process. Each part's CPU time leaves out the parts within it."""
    seconds = Counter()

    def timed(part, function):
        def call(*arguments):
            begin, inner = time.process_time(), seconds.total()
            result = function(*arguments)
            spent = time.process_time() - begin - (seconds.total() - inner)
            seconds[part] += spent
            return result

        return call

    files = "Measuring, estimators and files"
    Player._play_batch = timed("The kernel", Player._play_batch)
    merge.predictions = timed("Theory", merge.predictions)
    merge.mean_fields = timed("Theory", merge.mean_fields)
    calculations.distributions = timed(files, calculations.distributions)
    for job in plan.jobs:
        timed(files, jobs.simulate)(plan, job)
    for name, shards in plan.shards.items():
        timed(files if shards else "Theory", jobs.merge)(plan, name)
    for name in plan.shards:
        timed("Plotting", jobs.draw)(plan, name)
    for job in "analyse", "fit":
        timed("Matching pennies", jobs.pennies)(plan, job, 1)
    for job in jobs.claims, jobs.report:
        timed("Claims and report", job)(plan)
    return seconds


def main():
    baseline = load_baseline()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        wall, cpu, snakemake, peak = run_workflow()
        again = run_workflow()[0]
        shutil.rmtree("results")
        config = read_config(CONFIG)
        plan = make_plan(config, Workers(), list(config.sweeps), [])
        plan.freeze()
        with threadpool_limits(1):
            parts = time_the_parts(plan)
    cores = len(os.sched_getaffinity(0))
    print(f"{wall:.0f} s on {cores} cores, {peak / 1e6:.0f} MB in all. Run again: {again:.1f} s.\n")
    parts["Snakemake"] = snakemake
    parts["The rest: starting jobs, and sharing the cores"] = cpu - parts.total()
    print("| Part | CPU time | Share |\n| --- | --- | --- |")
    for part, seconds in parts.most_common():
        print(f"| {part} | {seconds:.0f} s | {seconds / cpu:.0%} |")
    pairings, theirs = baseline_seconds(config, baseline)
    ratio = theirs / parts["The kernel"]
    print(f"\nFor these {pairings:.2g} pairings the baseline needs {theirs:,.0f} s: {ratio:.0f}×.")


if __name__ == "__main__":
    main()
