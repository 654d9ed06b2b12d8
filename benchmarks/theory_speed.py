"""CPU time of the theory on one core, and `mean_field` beside SciPy on the chain of equations.

python -m benchmarks.theory_speed
"""

import subprocess
import sys

import numpy as np
from threadpoolctl import threadpool_limits

import rsp_core as rsp
from benchmarks.timing import timed
from rsp_core.theory import collocation
from rsp_core.theory.delay import TOLERANCE
from tests.theory.chain import Chain

PAYOFFS, START = (2, 1, 1), (0.4, 0.3, 0.3)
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


def ours(**run):
    collocation._memory.cache_clear()  # As in a first call.
    return rsp.mean_field(**run, workers=1)


def theirs(chain, epsilon, times, exact, errors):
    """For each error, the fastest method's time at the loosest tolerance that stays within it."""
    best = dict.fromkeys(errors, (np.inf, ""))
    # Explicit steps cannot exceed the stages' own time scale, so they fall behind as m grows.
    for method in "LSODA", "BDF", "Radau", *["RK45"] * (chain.memory <= 100):
        for accuracy in 10.0 ** -np.arange(6, 13):
            seconds, weights = timed(chain.solve, epsilon, START, times, method, accuracy)
            for error in errors:
                if np.abs(weights - exact).max() <= error:
                    best[error] = min(best[error], (seconds, method))
            if seconds >= best[min(errors)][0]:
                break
    return [best[error] for error in errors]


def compare(memory, epsilon_m2):
    run = {"memory": memory, "epsilon_m2": epsilon_m2, "payoffs": PAYOFFS, "periods": 20}
    seconds, result = min((timed(ours, **run) for _ in range(5)), key=lambda pair: pair[0])
    chain, epsilon = Chain(rsp.Game.cyclic(*PAYOFFS).matrix, memory), epsilon_m2 / memory**2
    exact = chain.solve(epsilon, START, result.time.values, accuracy=1e-13)
    error = np.abs(result.weight.values[:, :2] - exact).max()
    cells = [
        f"{other / seconds:.0f}× ({method})"
        for other, method in theirs(chain, epsilon, result.time.values, exact, [error, TOLERANCE])
    ]
    row = [memory, epsilon_m2, f"{1e3 * seconds:.0f} ms", f"{error:.0e}", *cells]
    print("| " + " | ".join(map(str, row)) + " |", flush=True)


def main():
    print(
        "| Memory | εm² | mean_field | Its error | Ratio at that error | Ratio at 1e-6 |\n"
        + "| --- " * 6
        + "|"
    )
    with threadpool_limits(1):
        ours(memory=5, epsilon=0.1, payoffs=PAYOFFS, duration=100)
        for memory, epsilon_m2 in (20, 10), (100, 3), (100, 10), (100, 50), (200, 10):
            compare(memory, epsilon_m2)

    print("\n| Call | Time | Peak memory |\n| --- | --- | --- |")
    for call in CALLS:
        output = subprocess.check_output([sys.executable, "-c", ALONE.format(call)])
        seconds, kibibytes = map(float, output.split())
        print(f"| `{call}` | {seconds:.2g} s | {kibibytes * 1024 / 1e6:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
