"""Claims about the symmetric game's formulas: Figure 8, and sections IV.3 and IV.4."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import xarray as xr

from rsp_core.claims.evidence import at, exact, require
from rsp_core.claims.verdict import Claim

_LONG = 1000  # A memory that stands for the limit m → ∞.


def figure_08(results: xr.Dataset) -> Iterator[Claim]:
    claim = partial(Claim, "Figure 8")
    require(results.memory.max() >= 100, "memories up to 100")
    longest = int(results.memory.max())
    ends = [at(results, memory=memory) for memory in (longest - 3, longest)]
    for name, paper in ("a", "0.4231"), ("b", "0.8463"), ("c", "0.4231"):
        rise = np.diff([_coefficients(end)[name] for end in ends]).item()
        ours = exact(rise / (longest**0.5 - (longest - 3) ** 0.5))
        yield claim(f"Leading term of {name}(m): its slope against √m", "about", paper, ours)
    for memory in sorted(range(longest - 2, longest + 1), key=lambda memory: memory % 3):
        own = _coefficients(at(results, memory=memory))
        quantity = f"Constant term c − a = 3√3/4π, for m mod 3 = {memory % 3}"
        yield claim(quantity, "about", "0.4135", exact(own["c"] - own["a"]))
    own = _coefficients(ends[-1])
    for name in "ac":
        ours = exact(own[name] / (2 * own["b"]))
        yield Claim("After equation 47", f"{name}/2b for a long memory", "about", "1.00", ours)

    claim, own_formulas = partial(Claim, "Section IV.4"), at(results, memory=100)
    limit, period = own_formulas.epsilon_c_limit, own_formulas.period_c
    yield claim("Equation 56 at m = 100", "rounds to", "3.7e-4", exact(limit))
    yield claim("Equation 57 at m = 100", "rounds to", "2302", exact(period))
    factor = exact(period / math.sqrt(3 * math.pi))
    yield claim("Equation 57 at m = 100, over √(3π)", "rounds to", "740", factor)


def onset_paper_form(results: xr.Dataset) -> Iterator[Claim]:
    require(results.attrs["form"] == "paper", "`form: paper`")
    onsets = at(results, payoffs=(1, 1, 1))
    claim = partial(Claim, "Section IV.4")
    for memory, remark in (100, ""), (101, " (ours, beside the paper's 100)"):
        own, where = at(onsets, memory=memory), f"by equations 28 and 29, m = {memory}{remark}"
        yield claim(f"ε_c {where}", "about", "3.7e-4", exact(own.epsilon_c))
        yield claim(f"Period at onset {where}", "about", "2347", exact(own.period_c))

    for remainder in range(3):
        memories = onsets.memory[(onsets.memory % 3 == remainder) & (onsets.memory >= _LONG)]
        require(memories.size, f"a memory of {_LONG:,} or more with each remainder modulo 3")
        own = at(onsets, memory=int(memories.max()))
        where = f"for a long memory with m mod 3 = {remainder}"
        rate, period = exact(own.epsilon_c * own.memory**2), exact(own.period_c / own.memory**1.5)
        yield Claim("Equation 56", f"ε_c m² = 32π/27, {where}", "about", "3.723", rate)
        yield Claim("Equation 57", f"T/m^1.5 = ¾√(3π), {where}", "about", "2.302", period)


def _coefficients(results: xr.Dataset) -> dict[str, float]:
    """The exact values of the paper's a, b and c."""
    rock, scissors = (results.derivative.sel(reply=move).values for move in ("rock", "scissors"))
    return {"a": rock[0], "b": rock[1], "c": -scissors[1]}
