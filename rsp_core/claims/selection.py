"""Claims about a long memory among short ones: Figure 7 and section III.3."""

from collections.abc import Iterator
from functools import partial

import xarray as xr

from rsp_core.claims.evidence import at, lasting, later_half, over_seeds, require, share_of_seeds
from rsp_core.claims.verdict import Claim

_GAME = {"epsilon": 0.01, "payoffs": (2, 1, 1), "rho": 1e-3}
_INVASION = {**_GAME, "mix": "10:199,100:1", "kappa": 1e-3}
_DURATION = 50_000


def figure_07(results: xr.Dataset) -> Iterator[Claim]:
    claim, runs = partial(Claim, "Figure 7"), lasting(at(results, **_INVASION), _DURATION)
    alive = ~runs.extinct.sel(memory=100)
    quantity = "One long memory invades (our reading: more often than not): share of seeds"
    yield claim(quantity, "above", "0.5", share_of_seeds(alive))

    require("critical_share" in runs, "just two memories")
    share = runs.long_run_share.sel(memory=100).where(alive)
    quantity = "The mix evolves to the bifurcation: its mean share over the critical share"
    yield claim(quantity, "about", "1.00", over_seeds(share / runs.critical_share))
    runs = later_half(runs)
    swing = (runs.headcount.sel(memory=100) / runs.agents).std("time")
    quantity = "The mix swings about the bifurcation (our reading): its offset over its spread"
    yield claim(quantity, "below", "1", over_seeds(abs(share - runs.critical_share) / swing))
    total = ((runs.headcount * runs.score).sum("memory") ** 2).mean("time") ** 0.5
    quantity = "The total score stays at zero: its root mean square"
    yield Claim("Section III.3", quantity, "exactly", "0", over_seeds(total))


def memory_advantage(results: xr.Dataset) -> Iterator[Claim]:
    def advantage(mix: str) -> xr.DataArray:
        score = lasting(at(results, **_GAME, kappa=0, mix=mix), _DURATION)["mean_score"]
        return score.sel(memory=100) - score.sel(memory=10)

    claim, gain = partial(Claim, "Section III.3"), "The long memory's advantage per game"
    rare, common = (over_seeds(advantage(mix)) for mix in ("10:180,100:20", "10:100,100:100"))
    yield claim(f"{gain}, at a share of 0.1 and no cycle", "above", "0", rare)
    yield claim(f"{gain}, at a share of 0.5 and in a cycle", "below", "0", common)


def long_run_share(results: xr.Dataset) -> Iterator[Claim]:
    runs = lasting(at(results, **{**_INVASION, "payoffs": (1, 1, 1)}), _DURATION)
    quantity = "With equal payoffs, one long memory does not invade (read likewise): share of seeds"
    ours = share_of_seeds(~runs.extinct.sel(memory=100))
    yield Claim("Section III.3", quantity, "below", "0.5", ours)
