"""The study's eight analyses, for each player and for the group."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched, chain, groupby, product
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import bdtr

from rsp_core.model import values
from rsp_core.pennies import datasets, defaults
from rsp_core.pennies.boxcars import Boxcars, boxcars
from rsp_core.pennies.options import check_surrogates
from rsp_core.pennies.reading import read
from rsp_core.pennies.sequences import POOLED, Sequences, arrange
from rsp_core.pennies.significance import QUANTITIES, Family
from rsp_core.pennies.statistics import COUNTS, ROTATION_ROWS, STATISTICS, Sums, axes
from rsp_core.pennies.surrogates import Shuffles
from rsp_core.runtime.progress import progress
from rsp_core.runtime.threads import run_all, thread_count

_SAMPLES_AT_ONCE = 32_000


def analyse(
    trials: Any,
    *,
    surrogates: int = defaults.SURROGATES,
    seed: int = 0,
    workers: int | None = None,
    **columns: Any,
) -> xr.Dataset:
    """Judge each player, and the group, against coins with the same biases.

    `trials` and any further options are as for `read`. Each statistic goes along `quantity`:
    observed, chance, chance_sd, z, p and corrected_p. Those of the group begin with `group_`.
    """
    surrogates, seed = check_surrogates(surrogates), values.seed("seed", seed)
    threads = thread_count(workers)
    table = read(trials, **columns)
    data = arrange(table)
    curves = boxcars(data)
    # The first pool is of all conditions. Each condition has one more.
    pools, samples = len(data.conditions) + 1, surrogates + 1
    players, group = Family((len(data.players), pools), samples), Family((pools,), samples)
    totals = [Sums.zeros(samples) for _ in range(pools)]
    for player, shuffles in groupby(
        _shuffled(data, curves, samples, seed, threads), lambda each: each.unit.player
    ):
        pooled, seen = _pooled(shuffles, bool(data.conditions))
        for pool, own in pooled.items():
            players.add((player, pool), own)
            # Both players of a game show the same rotation, which the group must count once.
            for sums, name in product(seen[pool], ROTATION_ROWS):
                own[name][:] -= sums[name]
            totals[pool].array += own.array
    for pool, total in enumerate(totals):
        group.add((pool,), total)
    players.finish()
    group.finish()
    _use_binomial(players)
    results = _dataset(table, data, curves, players, group)
    return datasets.finish(results, table, data, surrogates=surrogates, seed=seed)


def _shuffled(
    data: Sequences, curves: Boxcars, samples: int, seed: int, threads: int
) -> Iterator[Shuffles]:
    """In order, so that sums over players are the same on any number of threads."""
    with progress("Analysing", len(data.choices)) as report:
        for units in batched(data.units, max(1, _SAMPLES_AT_ONCE // samples), strict=False):
            wave = [Shuffles(data, curves, unit, samples, seed) for unit in units]
            run_all(chain.from_iterable(each.tasks() for each in wave), threads, report)
            yield from wave


def _pooled(
    shuffles: Iterator[Shuffles], conditions: bool
) -> tuple[dict[int, Sums], dict[int, list[Sums]]]:
    """By pool: one player's sums, and the parts whose games were seen from the other side."""
    pools: dict[int, Sums] = {}
    seen: dict[int, list[Sums]] = defaultdict(list)
    for each in shuffles:
        condition, parts = each.unit.condition, each.sums()
        for pool in (0, condition + 1) if conditions else (0,):
            for mirror, sums in parts.items():
                pools[pool] = Sums(sums.array + (pools[pool].array if pool in pools else 0))
                if mirror is not None and (pool == 0 or mirror == condition):
                    seen[pool].append(sums)
    for own in pools.values():
        own["imbalance"][:] = (own["ones"] - own["trials"] / 2) ** 2 / own["trials"]
    return pools, seen


def _use_binomial(players: Family) -> None:
    """One player's distance from Nash has an exact p."""
    trials, ones = (players.counts[..., list(COUNTS).index(name)] for name in ("trials", "ones"))
    exact = np.minimum(1, 2 * bdtr(np.minimum(ones, trials - ones), trials, 0.5))
    bias = players.results[..., players.places["bias"].start, :]
    bias[..., -2] = np.where(trials > 0, exact, np.nan)
    bias[..., -1] = np.maximum(bias[..., -1], bias[..., -2])


def _dataset(
    table: pd.DataFrame, data: Sequences, curves: Boxcars, players: Family, group: Family
) -> xr.Dataset:
    paired = bool((data.opponent >= 0).any())
    missed = data.missed.sum(axis=1, keepdims=True)
    missed = np.hstack([missed, data.missed]) if data.conditions else missed
    variables: dict[str, Any] = {}
    for prefix, family, dims, lost in [
        ("", players, ["player", "condition"], missed),
        ("group_", group, ["condition"], missed.sum(axis=0)),
    ]:
        for column, (name, (long_name, _)) in enumerate(COUNTS.items()):
            variables[prefix + name] = dims, family.counts[..., column], {"long_name": long_name}
        variables[f"{prefix}missed"] = dims, lost, {"long_name": "trials missed"}
        for name, number, long_name, axis, *_ in STATISTICS:
            if paired or name != "rotation":
                place = family.places[name]
                variables[prefix + name] = (
                    [*dims, *filter(None, [axis]), "quantity"],
                    family.results[..., place if axis else place.start, :],
                    {"long_name": long_name, "analysis": number},
                )
    along = ["played", "length"]
    variables["policy"] = along, curves.policy, {"long_name": "boxcar mean of choices"}
    if paired:
        variables["phase"] = along, curves.phase, {"long_name": "phase angle", "units": "rad"}
    names = {
        "length": "trials in a boxcar",
        "lag": "trials later",
        "offset": "trials from the event",
    }
    coordinates: dict[str, Any] = {
        **{axis: (axis, points, {"long_name": names[axis]}) for axis, points in axes().items()},
        "quantity": ("quantity", list(QUANTITIES), {"long_name": "quantity"}),
        "condition": [POOLED, *data.conditions],
        "played": ("played", data.rows, {"long_name": "row in the table that `read` returns"}),
        "owner": (
            "played",
            table["player"].cat.codes.to_numpy()[data.rows].astype(np.int32),
            {"long_name": "index of the trial's player"},
        ),
    }
    return xr.Dataset(variables, coordinates)
