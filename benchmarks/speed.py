"""CPU time of `simulate` and `evolve`, beside a plain Numba loop that does the same work.

python -m benchmarks.speed [TEXT]    times only the cases whose titles hold TEXT
"""

import math
import sys
import time
import warnings

import numpy as np

import rsp_core as rsp
from benchmarks.baseline import load_baseline
from benchmarks.timing import timed
from rsp_core.kernel.loader import usable_builds
from rsp_core.runtime import machine

REPEATS = 3
GAMES = [(2, 1, 1), (1.5, 2.5, 1)]
# The baseline's time for many runs is found from as many as hold this number of pairings.
BASELINE_PAIRINGS = 5e6


def case(title, agents=300, memory=50, rates=1, pairings=1e7, epsilon=None, **more):
    least = epsilon or min(0.5, 6 / memory**2)
    run = {"memory": memory, "epsilon": least * np.linspace(1, 2, rates), "agents": agents}
    return title, {**run, "payoffs": GAMES[:1], "duration": 2 * pairings / agents, **more}


def mix(population, kappa, pairings=1e7):
    """The baseline has the longest memory, and no selection to do."""
    memories = f"{len(population)} memories from {min(population)} to {max(population)}"
    run = {"population": population, "epsilon": [0.01], "payoffs": GAMES[:1], "rho": 1e-3}
    duration = 2 * pairings / sum(population.values())
    return f"Selection: {memories}, κ = {kappa}", {**run, "kappa": kappa, "duration": duration}


SIZES = (100, 20), (100, 100), (500, 20), (500, 100)
AWKWARD = {
    "2 agents": {"agents": 2, "pairings": 2e6},
    "10 agents": {"agents": 10, "memory": 5, "pairings": 2e6},
    "10,000 agents": {"agents": 10_000, "memory": 100},
    "A million agents": {"agents": 1_000_000, "memory": 20},
    "m = 1": {"memory": 1, "pairings": 5e6},
    "m = 5,000": {"memory": 5000},
    "ε = 1e-8": {"epsilon": 1e-8},
    "A sample every time unit": {"interval": 1, "pairings": 5e6},
    "Payoffs √2, 1, π/3": {"payoffs": [(2**0.5, 1, math.pi / 3)]},
    "Following one agent": {"follow": [0], "pairings": 5e6},
}
CASES = [
    *(case("Sweep", *size, rates=16, payoffs=GAMES) for size in SIZES),
    *(case("One run", *size) for size in SIZES),
    *(case("Values of ε", rates=rates) for rates in (3, 8, 9, 33)),
    case("Seeds", seed=range(32), pairings=1e6),
    case("Short runs", 100, 20, seed=range(10_000), pairings=2e4),
    case("Very short runs", 20, 10, seed=range(10_000), pairings=2e3),
    *(case(title, rates=rates, **more) for title, more in AWKWARD.items() for rates in (1, 32)),
    mix({10: 199, 100: 1}, 1e-3),
    mix({20: 250, 80: 250}, 0),
    mix(dict.fromkeys(range(2, 101, 2), 10), 1e-3),
    mix({10: 150, 100: 50}, 0.5),
    mix({3: 5, 8: 5}, 1e-3, pairings=2e6),
    mix({10: 500_000, 20: 500_000}, 1e-3),
]


def compare(baseline, title, run):
    """In turns, and the best of each, since other load on the machine only ever adds time."""
    call = rsp.evolve if "population" in run else rsp.simulate
    ours, theirs = [], []
    for _ in range(REPEATS):
        seconds, result = timed(call, **run, workers=1)
        runs, agents = math.prod(result.weight.shape[:-2]), result.agents.item()
        memory, interval = result.memory.max().item(), result.interval.item()
        del result
        pairings = agents * run["duration"] / 2
        ours.append(seconds / runs)
        one = agents, memory, run["epsilon"][0], *map(float, run["payoffs"][0]), run["duration"]
        seeds = range(min(runs, math.ceil(BASELINE_PAIRINGS / pairings)))
        times = [timed(baseline.simulate, *one, interval, seed)[0] for seed in seeds]
        theirs.append(np.mean(times))
    ours, theirs = (1e9 * min(times) / pairings for times in (ours, theirs))
    cells = title, f"{runs:,}", f"{agents:,}", f"{memory:,}", f"{ours:.2f}", f"{theirs:.0f}"
    print(f"| {' | '.join(cells)} | {theirs / ours:.1f}× |", flush=True)


def measuring():
    runs = rsp.simulate(**case("", 20, 10, rates=16, pairings=5000, seed=range(6250))[1])
    with warnings.catch_warnings(action="ignore", category=rsp.UnsettledWarning):
        seconds = min(timed(rsp.measure, runs)[0] for _ in range(REPEATS))
    print(f"\n`measure` on 100,000 runs of {runs.time.size} samples: {seconds:.1f} s")


def threads():
    sweep = case("", 500, 80, rates=32, pairings=5e7, seed=range(4))[1]
    times = {1: [], 2: []}
    for workers in [1, 2] * REPEATS:
        begin = time.perf_counter()
        rsp.simulate(**sweep, workers=workers)
        times[workers].append(time.perf_counter() - begin)
    print(f"\nTwo workers against one, wall time: {min(times[1]) / min(times[2]):.2f}×")


def main(text=""):
    baseline = load_baseline()
    rsp.simulate(memory=2, epsilon=0.1, payoffs=(1, 1, 1), agents=2, duration=1)
    print(f"Instruction set: {usable_builds()[-1].instructions}\n")
    print("| Work | Runs | Agents | Memory | ns | Baseline | Ratio |\n" + "| --- " * 7 + "|")
    for title, run in CASES:
        if text in title:
            compare(baseline, title, run)
    if not text:
        measuring()
    if not text and machine.cores() > 1:
        threads()


if __name__ == "__main__":
    main(*sys.argv[1:])
