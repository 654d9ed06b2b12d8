"""CPU time per pairing through `simulate` and `evolve`, beside a plain Numba loop.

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
MIXES = [
    ({10: 199, 100: 1}, 1e-3),
    ({10: 150, 100: 50}, 0),
    ({20: 250, 80: 250}, 1e-3),
    (dict.fromkeys(range(2, 101, 2), 10), 1e-3),
    ({10: 150, 100: 50}, 0.5),
    ({3: 5, 8: 5}, 1e-3),
    ({10: 7500, 100: 2500}, 1e-3),
    ({10: 500_000, 20: 500_000}, 1e-3),
]


def seconds(clock, call, **parameters):
    """The best of a few calls, since other load on the machine only ever adds time."""
    times = []
    for _ in range(REPEATS):
        begin = clock()
        call(**parameters)
        times.append(clock() - begin)
    return min(times)


def compare(baseline, title, agents, memory, points, epsilon_m2=6.0, pairings=3e7, **more):
    games = [(2, 1, 1), (1.5, 2.5, 1)] if points >= 32 else [(2, 1, 1)]
    epsilon = epsilon_m2 / memory**2
    rates = epsilon * np.linspace(1, 2, points // len(games))
    run = {"memory": memory, "epsilon": rates, "payoffs": games, "agents": agents, **more}
    ours = seconds(
        time.process_time, rsp.simulate, **run, duration=2 * pairings / agents, workers=1
    )
    theirs = min(baseline(agents, memory, epsilon, games[0], 5e6) for _ in range(REPEATS))
    row([title, points, f"{agents:,}", f"{memory:,}"], 1e9 * ours / (pairings * points), theirs)


def compare_selection(baseline, population, kappa, pairings=3e7):
    """The baseline has the longest memory, and no selection to do."""
    agents, memory = sum(population.values()), max(population)
    run = {"population": population, "epsilon": 0.01, "payoffs": (2, 1, 1), "rho": 1e-3}
    duration = 2 * pairings / agents
    ours = seconds(time.process_time, rsp.evolve, **run, kappa=kappa, duration=duration, workers=1)
    theirs = min(baseline(agents, memory, 0.01, (2, 1, 1), 5e6) for _ in range(REPEATS))
    memories = f"{len(population)}, from {min(population):,} to {memory:,}"
    row([memories, f"{agents:,}", kappa], 1e9 * ours / pairings, theirs)


def row(cells, ours, theirs):
    cells = [*cells, f"{ours:.2f}", f"{theirs:.0f}", f"{theirs / ours:.1f}×"]
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def load_baseline():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else BASELINE
    if not path.is_file():
        sys.exit(f"No baseline at {path}. Pass the path of the Numba loop to compare with.")
    # Leave no caches beside the baseline.
    sys.dont_write_bytecode = True
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).resolve().parents[1] / "build"))
    sys.path.insert(0, str(path.parent))
    return importlib.import_module(path.stem).nanoseconds_per_pairing


def main():
    baseline = load_baseline()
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
        compare(baseline, "Following one agent", 500, 100, points, follow=[0], pairings=1e7)

    print("\n| Memories | Agents | κ | ns per pairing | Baseline | Ratio |\n" + "| --- " * 6 + "|")
    for population, kappa in MIXES:
        compare_selection(baseline, population, kappa)

    if (os.cpu_count() or 1) > 1:
        sweep = {"memory": 80, "epsilon_m2": np.linspace(1, 10, 32), "payoffs": (2, 1, 1)}
        sweep |= {"agents": 500, "duration": 2e5, "seed": range(4)}
        one, two = (
            seconds(time.perf_counter, rsp.simulate, workers=workers, **sweep) for workers in (1, 2)
        )
        print(f"\nTwo workers against one, wall time: {one / two:.2f}×")


if __name__ == "__main__":
    main()
