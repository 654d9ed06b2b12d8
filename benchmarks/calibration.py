"""How honest `measure` is: each row is 200 seeds of one case, and takes up to two minutes.

python benchmarks/calibration.py
"""

import warnings

import numpy as np

import rsp_core as rsp

SEEDS = range(2000, 2200)
# payoffs, memory, εm², agents, periods
CASES = [
    ((1, 1, 1), 20, 1, 500, 400),
    ((1, 1, 1), 20, 2, 500, 60),
    ((1, 1, 1), 20, 2, 500, 400),
    ((1, 1, 1), 20, 4.3, 500, 60),
    ((1, 1, 1), 20, 4.3, 500, 400),
    ((1, 1, 1), 20, 6, 500, 60),
    ((1, 1, 1), 20, 10, 500, 10),
    ((1, 1, 1), 20, 10, 500, 40),
    ((1, 1, 1), 20, 10, 500, 400),
    ((2, 1, 1), 100, 10, 100, 40),
    ((1, 1, 1), 80, 4.2, 5000, 60),
]


def coverage(value, error):
    """The share of runs within two of their own errors of the mean over seeds."""
    known = value.notnull()
    if known.sum() < 20:
        return "-"
    inside = abs(value - value.mean()) < 2 * error
    return f"{float(inside.sum() / known.sum()):.0%} ({float(error.median() / value.std()):.2f})"


def main():
    warnings.simplefilter("ignore", rsp.UnsettledWarning)
    print(
        "| Payoffs | m | εm² | Agents | Periods | Unsettled | With a period | Amplitude | Period |"
    )
    print("| --- " * 9 + "|")
    for payoffs, memory, epsilon_m2, agents, periods in CASES:
        runs = rsp.simulate(
            memory=memory,
            epsilon_m2=epsilon_m2,
            payoffs=payoffs,
            agents=agents,
            periods=periods,
            seed=SEEDS,
        )
        found = rsp.measure(runs)
        print(
            f"| {runs.game.item()} | {memory} | {epsilon_m2} | {agents:,} | {periods} "
            f"| {1 - float(found.settled.mean()):.1%} | {np.isfinite(found.period).mean():.0%} "
            f"| {coverage(found.amplitude, found.amplitude_error)} "
            f"| {coverage(found.period, found.period_error)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
