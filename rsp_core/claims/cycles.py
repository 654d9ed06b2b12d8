"""Claims about the cycles of one memory: Figures 2, 3, 9 and 10, and the period's law."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import xarray as xr

from rsp_core.analysis.measure import measure
from rsp_core.claims.evidence import at, exact, lasting, later_half, over_seeds, require
from rsp_core.claims.verdict import Claim, Value
from rsp_core.model.scales import ONSET_EPSILON_M2

FIGURE_3 = {"memory": 100, "payoffs": (2, 1, 1), "agents": 100, "epsilon": 1e-3}


def figure_02(results: xr.Dataset) -> Iterator[Claim]:
    run = at(results, **{**FIGURE_3, "epsilon": 5e-4})
    yield Claim("Figure 2", "ε = 0.0005 is stable: ε/ε_c", "below", "1", _to_onset(run))


def figure_03(results: xr.Dataset) -> Iterator[Claim]:
    claim, runs = partial(Claim, "Figure 3"), at(results, **FIGURE_3)
    yield claim("ε = 0.001 cycles: ε/ε_c", "above", "1", _to_onset(runs))
    runs = lasting(runs, 50_000)
    yield claim("Period, simulated", "about", "1375", over_seeds(runs.period))
    for form, which in ("paper", "as printed"), ("agents", "if a tie changes nothing"):
        period = measure(_settled_theory(runs, form).to_dataset(name="weight"), 0).period
        yield claim(f"Period, by the delay equations {which}", "about", "1375", exact(period))
    rock = _settled_theory(runs, "agents").sel(move="rock")
    change = abs(rock.interp(time=rock.time.values + 100).values - rock).max()
    yield claim("Greatest change in r over 100 time units", "about", "0.016", exact(change))


def figure_09(results: xr.Dataset) -> Iterator[Claim]:
    claim = partial(Claim, "Figure 9")
    run = partial(at, results, payoffs=(1, 1, 1), agents=100)
    for memory, remark in (100, ""), (101, " (ours, beside the paper's 100)"):
        slow, fast = (run(memory=memory, epsilon=epsilon) for epsilon in (3e-4, 5e-4))
        where = f"at m = {memory}{remark}: ε/ε_c"
        yield claim(f"ε = 0.0003 is stable {where}", "below", "1", _to_onset(slow))
        yield claim(f"ε = 0.0005 cycles {where}", "above", "1", _to_onset(fast))
    theory = _settled_theory(lasting(fast, 100_000), "paper")
    correlation = xr.corr(theory.sel(move="rock"), theory.sel(move="scissors"))
    phase = exact(np.degrees(np.arccos(correlation)))
    yield Claim("Section IV.3", "Degrees of phase between rock and scissors", "about", "120", phase)


def figure_10(results: xr.Dataset) -> Iterator[Claim]:
    claim = partial(Claim, "Figure 10")
    curves = [
        at(results, "epsilon_m2", memory=memory, payoffs=payoffs, agents=500)
        for memory in (20, 80)
        for payoffs in [(1, 1, 1), (1.5, 2.5, 1), (2, 1, 1)]
    ]
    onsets = [float(curve.epsilon_c * curve.memory**2) for curve in curves]
    quantity = (
        "εm² predicts onset (our reading: within a factor of 2): largest ε_c m² over smallest"
    )
    yield claim(quantity, "below", "2", exact(max(onsets) / min(onsets)))

    amplitude = xr.concat([curve.amplitude.reset_coords(drop=True) for curve in curves], "curve")
    ratio = curves[0].epsilon_m2.reset_coords(drop=True) / ONSET_EPSILON_M2
    require((ratio >= 2).any() and (ratio <= 0.5).any(), "εm² well to each side of onset")
    above, below = amplitude.where(ratio >= 2), amplitude.where(ratio <= 0.5)
    contrast = above.min(["curve", "epsilon_m2"]) / below.max(["curve", "epsilon_m2"])
    quantity = (
        "Cycles begin near εm² = 32π/27: least amplitude beyond twice it, over most below half"
    )
    yield claim(quantity, "above", "1", over_seeds(contrast))


def period_scaling(results: xr.Dataset) -> Iterator[Claim]:
    fit = at(results, "memory", payoffs=(1, 1, 1), epsilon_m2=6)
    require("period_exponent" in fit, "three memories")
    require(len(set(fit.memory.values % 3)) == 1, "memories of one remainder modulo 3")
    error = float(fit.period_exponent_high - fit.period_exponent_low) / 4  # Of a 95% interval.
    ours = Value(float(fit.period_exponent), error)
    yield Claim("Equation 9", "Exponent of the simulated period against m", "about", "1.50", ours)


def _to_onset(run: xr.Dataset) -> Value:
    return exact(run.epsilon / run.epsilon_c)


def _settled_theory(runs: xr.Dataset, form: str) -> xr.DataArray:
    require("theory_weight" in runs, "`mean_field: true`")
    return later_half(runs)["theory_weight"].sel(form=form)
