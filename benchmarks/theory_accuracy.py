"""The theory against simulation, on both sides of onset.

python benchmarks/theory_accuracy.py
"""

import warnings

import numpy as np

import rsp_core as rsp

CASES = [("1,1,1", 20), ("1,1,1", 21), ("2,1,1", 20), ("1.5,2.5,1", 20), ("2,1,1", 80)]


def table(title, ratios, agents, periods, theory):
    print(f"\n{title}: errors in amplitude and period, with {agents:,} agents\n")
    print("| Payoffs | m | Ties | " + " | ".join(f"{ratio:g} ε_c" for ratio in ratios) + " |")
    print("| --- " * (3 + len(ratios)) + "|")
    noise = 0
    for payoffs, memory in CASES:
        game = {"memory": memory, "payoffs": payoffs}
        ties = rsp.response(**game, weight=rsp.hopf(**game).fixed_point).probability[-1]
        runs = rsp.simulate(
            **game, epsilon_ratio=ratios, agents=agents, periods=periods, seed=range(8)
        )
        seeds = rsp.measure(runs)[["amplitude", "period"]]
        error = theory(**game, epsilon_ratio=ratios) / seeds.mean("seed") - 1
        spread = seeds.std("seed", ddof=1) / seeds.count("seed") ** 0.5 / seeds.mean("seed")
        noise = np.maximum(noise, spread.to_dataarray().max("epsilon_ratio").values)
        cells = [f"{a:+.1%}, {p:+.1%}" for a, p in error.to_dataarray().values.T]
        print(f"| {payoffs} | {memory} | {ties:.0%} | {' | '.join(cells)} |".replace("-", "−"))
    print(f"\nThe largest standard errors of the simulation: {noise[0]:.1%}, {noise[1]:.1%}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", rsp.UnsettledWarning)
    table("limit_cycle", [1.1, 1.25, 1.5, 2], 10_000, 300, rsp.limit_cycle)
    table(
        "fluctuations",
        [0.3, 0.5, 0.7, 0.9],
        500,
        3000,
        lambda **run: rsp.fluctuations(**run, agents=500),
    )
