"""How often coins yield findings, and how well fits recover simulated players.

python -m benchmarks.pennies_validity [findings] [recovery] [starts]
"""

import sys

import numpy as np
import pandas as pd
from tabulate import tabulate
from tqdm import tqdm

from rsp_core import pennies
from tests.pennies import coins

EXPERIMENTS, PAIRS = 400, 50
SCENARIOS = {
    "Fair coins": (lambda seed: coins.pairs_of_coins((0.5, 0.5), 20, 500, seed), []),
    "Coins of 0.8 and 0.7": (
        lambda seed: coins.pairs_of_coins((0.8, 0.7), 20, 500, seed),
        ["bias"],
    ),
    "Coins of 0.6 against a learner": (lambda seed: coins.hunted_coins(40, 6, 20, seed), ["bias"]),
}
TRACE = {"eta": (0.1, 0.6), "lambda": (0, 0.8)}
RANGES = {
    "coin": {"p": (0.3, 0.7)},
    "wsls": {"win_stay": (0.55, 0.95), "lose_switch": (0.55, 0.95)},
    "rescorla_wagner": {
        "alpha": (0.1, 0.7),
        "beta": (1, 6),
        "alpha_c": (0.1, 0.7),
        "beta_c": (-1, 1),
    },
    "memory": {"m": (1, 20), "lapse": (0.1, 0.7)},
    "trace": TRACE,
    "accumulating": {**TRACE, "n": (0, 0.3)},
    "clipped": {**TRACE, "n": (0, 0.3)},
    "mixture": {**TRACE, "w": (0.1, 0.5)},
    "one_trial": {**TRACE, "n": (0.2, 1)},
}


def show(table):
    print(tabulate(table, "keys", "github", floatfmt=".3g"), end="\n\n", flush=True)


def findings():
    columns = {}
    for title, (make, true_effects) in SCENARIOS.items():
        rows = []
        for seed in tqdm(range(EXPERIMENTS), title, disable=None):
            results = pennies.analyse(make(seed), seed=seed)
            row = {}
            for prefix in "", "group_":
                for name in filter(results.__contains__, coins.PITFALLS):
                    row[prefix + name] = (
                        (coins.p_values(results, prefix + name) <= 0.05).mean().item()
                    )
                row[f"{prefix}any, corrected"] = coins.any_finding(results, prefix, true_effects)
            rows.append(row)
        columns[title] = 100 * pd.DataFrame(rows).mean()
    show(pd.DataFrame(columns).reindex(next(iter(columns.values())).index))


def population(model, pairs, random):
    """Pairs of one model, each player with parameters of its own."""
    games, truths = [], {}
    for _ in range(pairs):
        agents = [
            {
                name: int(random.integers(low, high + 1))
                if name == "m"
                else random.uniform(low, high)
                for name, (low, high) in RANGES[model].items()
            }
            for _ in range(2)
        ]
        matcher, other = ({"model": model, **agent} for agent in agents)
        seed = int(random.integers(2**31))
        games.append(pennies.simulate(matcher=matcher, non_matcher=other, pairs=1, seed=seed))
        truths |= dict(zip(games[-1].player[:2], agents, strict=True))
    return pd.concat(games), pd.DataFrame(truths).T


def recovery():
    random, parameters, confusion = np.random.default_rng(1), [], {}
    for model in tqdm(RANGES, disable=None):
        trials, truths = population(model, PAIRS, random)
        fits = pennies.fit(trials).sel(player=truths.index.tolist())
        for name, truth in truths.items():
            own = fits.sel(model=model, parameter=name).to_pandas()
            parameters.append(
                {
                    "model": model,
                    "parameter": name,
                    "range": RANGES[model][name],
                    "rank correlation": round(own.estimate.corr(truth, "spearman"), 2),
                    "median error": (own.estimate - truth).abs().median(),
                    "covered": 100 * truth.between(own.low, own.high).mean(),
                    "eta with n": round(own.eta_n_correlation.median(), 2),
                }
            )
        best = fits.bic.idxmin("model")
        confusion[model] = {
            **{other: (best == other).sum().item() for other in RANGES},
            "right by AIC": (fits.aic.idxmin("model") == model).sum().item(),
            "right by held out": (fits.held_out.idxmax("model") == model).sum().item(),
        }
    show(pd.DataFrame(parameters).set_index("model"))
    show(pd.DataFrame(confusion).T)


def starts():
    """The share of fits that end more than 1 below a search from 1,000 other starts."""
    random, own, others = np.random.default_rng(2), [], []
    rugged = [name for name in RANGES if len(RANGES[name]) > 2 or name == "trace"]
    for model in tqdm(RANGES, disable=None):
        trials, _ = population(model, 10, random)
        usual, wide = (
            pennies.fit(trials, models=rugged, folds=0, intervals=False, **options).log_likelihood
            for options in ({}, {"starts": 1000, "seed": 1})
        )
        for name in rugged:
            (own if name == model else others).extend((wide - usual).sel(model=name).values > 1)
    print(f"Short of the peak: {sum(own)} of {len(own)} fits of the true model, ", end="")
    print(f"and {sum(others)} of {len(others)} of another.")


if __name__ == "__main__":
    for part in findings, recovery, starts:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
