"""CPU time per pairing through `simulate`, beside a plain Numba loop in the same process.

python benchmarks/speed.py [BASELINE.py]
"""

import importlib
import os
import sys
import time
from pathlib import Path

import numpy as np

import rsp_core as rsp
from rsp_core.kernel.loader import usable_builds

BASELINE = Path(__file__).resolve().parents[2] / "shared" / "baseline.py"
REPEATS = 3


def seconds(clock, pairings, agents, **parameters):
    """The best of a few calls, since other load on the machine only ever adds time."""
    times = []
    for _ in range(REPEATS):
        begin = clock()
        rsp.simulate(agents=agents, duration=2 * pairings / agents, **parameters)
        times.append(clock() - begin)
    return min(times)


def compare(baseline, title, agents, memory, points, epsilon_m2=6.0, pairings=3e7):
    games = [(2, 1, 1), (1.5, 2.5, 1)] if points >= 32 else [(2, 1, 1)]
    epsilon = epsilon_m2 / memory**2
    rates = epsilon * np.linspace(1, 2, points // len(games))
    ours = seconds(
        time.process_time, pairings, agents, memory=memory, epsilon=rates, payoffs=games, workers=1
    )
    ours *= 1e9 / (pairings * points)
    theirs = min(baseline(agents, memory, epsilon, games[0], 5e6) for _ in range(REPEATS))
    print(
        f"| {title} | {points} | {agents:,} | {memory:,} | {ours:.2f} | {theirs:.0f} "
        f"| {theirs / ours:.1f}× |",
        flush=True,
    )


def main():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else BASELINE
    if not path.is_file():
        sys.exit(f"No baseline at {path}. Pass the path of the Numba loop to compare with.")
    # Leave no caches beside the baseline.
    sys.dont_write_bytecode = True
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).resolve().parents[1] / "build"))
    sys.path.insert(0, str(path.parent))
    baseline = importlib.import_module(path.stem).nanoseconds_per_pairing
    rsp.simulate(memory=2, epsilon=0.1, payoffs=(1, 1, 1), agents=2, duration=1)

    print(f"Instruction set: {usable_builds()[-1].instructions}\n")
    print("| Work | Runs | Agents | Memory | ns per pairing | Baseline | Ratio |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for title, points in ("Sweep", 32), ("One run", 1):
        for agents, memory in (100, 20), (100, 100), (500, 20), (500, 100):
            compare(baseline, title, agents, memory, points)
    for points in 2, 3, 5, 9, 17:
        compare(baseline, "In between", 300, 50, points)
    for points in 1, 32:
        compare(baseline, "Double precision", 500, 641, points)
        compare(baseline, "Few agents", 10, 5, points)
        compare(baseline, "Many agents", 10_000, 100, points)
        compare(baseline, "Very many agents", 1_000_000, 20, points)

    if (os.cpu_count() or 1) > 1:
        sweep = {"memory": 80, "epsilon_m2": np.linspace(1, 10, 32), "payoffs": (2, 1, 1)}
        one, two = (
            seconds(time.perf_counter, 5e7, 500, seed=range(4), workers=workers, **sweep)
            for workers in (1, 2)
        )
        print(f"\nTwo workers against one, wall time: {one / two:.2f}×")


if __name__ == "__main__":
    main()
