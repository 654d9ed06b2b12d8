"""Experiments in which the players who are analysed are coins."""

import numpy as np

from rsp_core import pennies

# The statistic in which each of the four pitfalls would show.
PITFALLS = {
    "balanced_wsls": {},
    "covariance": {},
    "wsls": {},
    "rotation": {"length": 30},
}


def pairs_of_coins(biases, pairs, turns, seed):
    matcher, other = (f"coin:p={p}" for p in biases)
    return pennies.simulate(matcher=matcher, non_matcher=other, pairs=pairs, turns=turns, seed=seed)


def hunted_coins(players, sequences, turns, seed):
    """Each plays short sequences against a computer that exploits its recent choices."""
    games = pennies.simulate(
        matcher="coin:p=0.6",
        non_matcher="memory:m=5,lapse=0.1",
        pairs=players * sequences,
        turns=turns,
        seed=seed,
    )
    coins = games[games.role == "matcher"].drop(columns="opponent")
    return coins.assign(player=np.arange(len(coins)) // (sequences * turns))


def p_values(results, name, quantity="p"):
    return results[name].sel(quantity=quantity, **PITFALLS.get(name.removeprefix("group_"), {}))


def any_finding(results, prefix, but=()):
    names = [k for k in results if "quantity" in results[k].dims and not k.startswith("group_")]
    corrected = (results[prefix + k].sel(quantity="corrected_p") for k in names if k not in but)
    return any((p <= 0.05).any() for p in corrected)
