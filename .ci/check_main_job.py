"""Check that the default config, run into the given folder, gives the known results."""

import csv
import sys
from pathlib import Path

import xarray as xr

results = Path(sys.argv[1])
mixed = "figure_07", "memory_advantage", "long_run_share"
page = (results / "report.html").read_text()
for name in *(f"figure_{k:02}" for k in range(1, 11)), *mixed, "period_scaling", "orbits":
    assert f'href="{name}.nc"' in page
    assert (results / f"{name}.nc").exists()
    for suffix in "png", "pdf":
        assert (results / "figures" / f"{name}.{suffix}").stat().st_size > 10_000
assert page.count("A first look") == 1  # Only `explore` has no figure of its own.

onset = xr.load_dataset(results / "figure_10.nc")
amplitude = onset.amplitude.mean("seed")
assert onset.settled.mean() > 0.98
assert amplitude.notnull().all()
assert (amplitude.sel(epsilon_m2=slice(0, 3)) < 0.015).all()
assert (amplitude.sel(epsilon_m2=slice(7, 11)) > 0.05).all()
ratio, theory = onset.epsilon / onset.epsilon_c, onset.theory_amplitude
assert theory.count() >= theory.size - 6  # Each curve may have a point too close to onset.
assert abs(theory / amplitude - 1).where((ratio <= 0.7) | (ratio >= 1.3)).max() < 0.1

invasion, fixed, games = (xr.load_dataset(results / f"{name}.nc") for name in mixed)
long = invasion.sel(memory=100)
assert abs((~long.extinct).mean() - 0.59) < 0.1  # Three standard errors.
assert abs(200 * long.long_run_share.where(~long.extinct).mean() - 50) < 2
assert abs(invasion.critical_share - 0.2175) < 5e-5
advantage = fixed.mean_score.diff("memory").mean("seed").squeeze()
assert (advantage[fixed.population.sel(memory=100) <= 45] > 0).all()
assert (advantage[fixed.population.sel(memory=100) >= 55] < 0).all()
share = games.long_run_share.sel(memory=100).mean("seed")
assert share.sel(game="1,1,1") < 0.01 < 0.1 < share.sel(game="2,1,1")

exponent = float(xr.load_dataset(results / "period_scaling.nc").period_exponent)
assert abs(exponent - 1.5) < 0.02, exponent

# The start of each claim that fails, with its value from an independent calculation, if any.
FAILING = {
    "Figure 2. ε = 0.0005 is stable": 5e-4 / 4.786519e-4,
    "Figure 3. Period, by the delay equations as printed": None,
    "Figure 3. Greatest change": 0.050,
    "Figure 5. RMSE of the logistic": 0.088,
    "Figure 5. RMSE of the counting": 0.048,
    "Figure 7. The mix evolves to the bifurcation": 50 / 43.5,
    "Section III.3. The total score": None,
    "Figure 8. Constant term c − a = 3√3/4π, for m mod 3 = 1": None,
    "Figure 8. Constant term c − a = 3√3/4π, for m mod 3 = 2": None,
    "After equation 47. a/2b": None,
    "After equation 47. c/2b": None,
    "Section IV.4. Equation 57 at m = 100, over": 750,
    "Section IV.4. ε_c by equations 28 and 29, m = 100": 5.298608e-4,
    "Section IV.4. Period at onset by equations 28 and 29, m = 100": 1637.976,
    "Equation 56. ε_c m² = 32π/27, for a long memory with m mod 3 = 0": 4.5,
    "Equation 56. ε_c m² = 32π/27, for a long memory with m mod 3 = 1": 5.263,
    "Equation 57. T/m^1.5 = ¾√(3π), for a long memory with m mod 3 = 0": 1.9,
    "Equation 57. T/m^1.5 = ¾√(3π), for a long memory with m mod 3 = 1": 1.629,
    "Figure 9. ε = 0.0005 cycles at m = 100": 5e-4 / 5.408137e-4,
}
with (results / "claims.csv").open(encoding="utf-8-sig") as file:
    claims = list(csv.DictReader(file))
holding = [claim for claim in claims if claim["verdict"] == "holds"]
for start, value in FAILING.items():
    (claim,) = (claim for claim in claims if claim["claim"].startswith(start))
    assert claim["verdict"] == "fails", claim
    assert value is None or abs(float(claim["ours"]) / value - 1) < 0.015, claim
assert (len(holding), len(claims)) == (38, 38 + len(FAILING)), claims
print(f"{len(holding)} claims hold and {len(FAILING)} fail, as expected")

# The simulated pairs follow the one-trial rule, with n = 0.6.
group = xr.load_dataset(results / "pennies" / "analysis.nc").group_wsls
assert group.sel(quantity="z") > 0
assert group.sel(quantity="corrected_p") <= 0.05
fits = xr.load_dataset(results / "pennies" / "fit.nc")
assert fits.bic.sum("player").idxmin() == fits.held_out.sum("player").idxmax() == "one_trial"
assert abs(fits.estimate.sel(model="one_trial", parameter="n").mean() - 0.6) < 0.06
