"""CPU time of the theory on one core, and `mean_field` beside SciPy on the chain of equations.

python -m benchmarks.theory_speed
"""

import subprocess
import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

import rsp_core as rsp
from rsp_core.theory import collocation
from tests.theory.chain import Chain

PAYOFFS, START = (2, 1, 1), (0.4, 0.3, 0.3)
ERROR = 1e-6
CALLS = [
    "hopf(memory=range(5, 1001), payoffs=(2, 1, 1))",
    "hopf(memory=10_000, payoffs=(2, 1, 1))",
    "hopf(memory=1_000_000, payoffs=(2**0.5, 1, 1))",
    "mean_field(memory=10_000, epsilon_m2=10, payoffs=(2, 1, 1), periods=40)",
    "mean_field(memory=10_000, epsilon=1, payoffs=(2, 1, 1), duration=1e6)",
    "limit_cycle(memory=100, epsilon_ratio=2, payoffs=(2, 1, 1))",
    "limit_cycle(memory=100, epsilon_ratio=1.01, payoffs=(2, 1, 1))",
    "limit_cycle(memory=10_000, epsilon_ratio=2, payoffs=(2, 1, 1))",
    "fluctuations(memory=100, epsilon_ratio=0.5, payoffs=(2, 1, 1), agents=500)",
    "fluctuations(memory=10_000, epsilon_ratio=0.5, payoffs=(2, 1, 1), agents=500)",
    "fluctuations(memory=100_000, epsilon_ratio=0.5, payoffs=(2, 1, 1), agents=500)",
]
# In a process of its own, for its peak memory. A first, small call loads the libraries.
ALONE = """
import time, threadpoolctl
from rsp_core import *
fluctuations(memory=9, epsilon=0.01, payoffs=(1, 1, 1), agents=9)
threadpoolctl.threadpool_limits(1)
begin = time.process_time()
{}
status = open("/proc/self/status").read()
print(time.process_time() - begin, status.split("VmHWM:")[1].split()[0])
"""


def timed(function, *arguments, **options):
    begin = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - begin, result


def ours(**run):
    collocation._memory.cache_clear()  # As in a first call.
    return rsp.mean_field(**run, workers=1)


def theirs(chain, epsilon, times, exact, method):
    """The time at the loosest tolerance, in steps of √10, that keeps the error under ERROR."""
    for accuracy in np.geomspace(1e-6, 1e-12, 13):
        seconds, weights = timed(chain.solve, epsilon, START, times, method, accuracy)
        if np.abs(weights - exact).max() <= ERROR:
            return seconds
    return np.inf


def compare(memory, epsilon_m2, methods):
    run = {"memory": memory, "epsilon_m2": epsilon_m2, "payoffs": PAYOFFS, "periods": 20}
    seconds, result = min((timed(ours, **run) for _ in range(5)), key=lambda pair: pair[0])
    chain, epsilon = Chain(rsp.Game.cyclic(*PAYOFFS).matrix, memory), epsilon_m2 / memory**2
    exact = chain.solve(epsilon, START, result.time.values)
    error = np.abs(result.weight.values[:, :2] - exact).max()
    times = {name: theirs(chain, epsilon, result.time.values, exact, name) for name in methods}
    best = min(times, key=times.get)
    print(
        f"| {memory} | {epsilon_m2} | {1e3 * seconds:.0f} ms | {error:.0e} "
        f"| {times[best]:.2f} s ({best}) | {times[best] / seconds:.0f}× |",
        flush=True,
    )


def main():
    print("| Memory | εm² | mean_field | Its error | solve_ivp | Ratio |\n" + "| --- " * 6 + "|")
    with threadpool_limits(1):
        ours(memory=5, epsilon=0.1, payoffs=PAYOFFS, duration=100)
        for memory, epsilon_m2 in (20, 10), (100, 3), (100, 10), (100, 50), (300, 10):
            # Explicit steps cannot exceed the stages' own time scale, and take minutes at m = 300.
            compare(memory, epsilon_m2, ["LSODA", "BDF", "Radau", *["RK45"] * (memory <= 100)])

    print("\n| Call | Time | Peak memory |\n| --- | --- | --- |")
    for call in CALLS:
        output = subprocess.check_output([sys.executable, "-c", ALONE.format(call)])
        seconds, kibibytes = map(float, output.split())
        print(f"| `{call}` | {seconds:.2g} s | {kibibytes * 1024 / 1e6:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
