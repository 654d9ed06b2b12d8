"""Fits beside a Python loop under SciPy, and the time and memory of large analyses.

python -m benchmarks.pennies_speed
"""

import subprocess
import sys
import tempfile
import time
from math import exp, log
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.timing import timed
from rsp_core import pennies
from rsp_core.pennies.defaults import STARTS
from rsp_core.pennies.peaks import starting_points

PLAYERS = 40
MEASURED = """
import sys
from rsp_core.cli.main import main
main(sys.argv[1:], standalone_mode=False)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def study(x, trials, accumulates):
    eta, decay, n = x.tolist()
    lasting, brief = (n, 0.0) if accumulates else (0.0, n)
    q = z = last = total = 0.0
    for a, h, favoured in trials:
        logit = q + brief * last
        p = 1 / (1 + exp(-logit)) if logit > -700 else 0.0
        total -= log((p if a else 1 - p) or 1e-300)
        z = decay * z + a - p
        q += eta * h * z + lasting * favoured
        last = favoured
    return total


def rescorla_wagner(x, trials):
    alpha, beta, alpha_c, beta_c = x.tolist()
    values, habit, total = [0.0, 0.0], 0.0, 0.0
    for a, h, _ in trials:
        p = 1 / (1 + exp(-beta * (values[1] - values[0]) - beta_c * habit))
        total -= log((p if a else 1 - p) or 1e-300)
        values[a] += alpha * (h / 2 - values[a])
        habit += alpha_c * (2 * a - 1 - habit)
    return total


LOOPS = {
    "one_trial": (study, False),
    "accumulating": (study, True),
    "rescorla_wagner": (rescorla_wagner,),
}


def plain_fit(model, player):
    loop, *options = LOOPS[model.name]
    outcomes = zip(player.choice.tolist(), player.reward.tolist(), strict=True)
    trials = [(a, 2.0 * r - 1, (2.0 * r - 1) * (2 * a - 1)) for a, r in outcomes]
    bounds = [parameter.bounds for parameter in model.parameters]
    ends = (
        minimize(loop, start, (trials, *options), method="L-BFGS-B", bounds=bounds).fun
        for start in starting_points(model, STARTS, 0)
    )
    return -min(ends)


def fits():
    print("model, SciPy ms, ours ms, ratio, ratio for one player, our peaks")
    for name in LOOPS:
        trials = pennies.read(
            pennies.simulate(matcher=name, non_matcher=name, pairs=PLAYERS // 2, seed=2027)
        )
        players = [player for _, player in trials.groupby("player")]
        options = {"models": name, "folds": 0, "intervals": False, "workers": 1}
        pennies.fit(players[0], **options)
        rounds = [  # In turns, so that a busy machine slows all alike.
            (timed(plain_fit, pennies.MODELS[name], each), timed(pennies.fit, each, **options)[0])
            for each in players
        ]
        seconds, heights = np.transpose([plain for plain, _ in rounds])
        alone = sum(each for _, each in rounds)
        ours, results = timed(pennies.fit, trials, **options)
        gain = results.log_likelihood.values.ravel() - heights
        print(
            f"{name:16} {1000 * seconds.mean():5.0f} {1000 * ours / PLAYERS:5.1f} "
            f"{seconds.sum() / ours:4.0f}x {seconds.sum() / alone:4.0f}x "
            f"{np.sum(gain > 1e-4)} higher, {np.sum(gain < -1e-4)} lower, "
            f"from {gain.min():+.2f} to {gain.max():+.2f}"
        )


def commands():
    print("command, players, trials of each, seconds on one thread, peak MB")
    shapes = [(40, 500), (200, 500), (2000, 500), (2, 50_000), (2, 500_000), (20_000, 50)]
    for command, (players, turns) in [*(("analyse", each) for each in shapes), ("fit", shapes[0])]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "trials.csv")
            pennies.simulate(pairs=players // 2, turns=turns).to_csv(file, index=False)
            arguments = "pennies", command, file, "--out", folder, "--workers", "1"
            begin = time.perf_counter()
            output = subprocess.check_output([sys.executable, "-c", MEASURED, *arguments])
        seconds, peak = time.perf_counter() - begin, int(output.split()[-1]) * 1024 / 1e6
        print(f"{command:8} {players:7,} {turns:8,} {seconds:6.1f} {peak:5.0f}", flush=True)


if __name__ == "__main__":
    fits()
    commands()
