"""Check that the default config, run into the given folder, shows what the paper reports."""

import sys
from pathlib import Path

import xarray as xr

results = Path(sys.argv[1])
mixed = "figure_07", "memory_advantage", "long_run_share"
for name in *mixed, "figure_10", "period_scaling", "onset_branches":
    for suffix in "png", "pdf":
        assert (results / "figures" / f"{name}.{suffix}").stat().st_size > 10_000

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
print(f"Figure 10 shows the onset, and the period's exponent is {exponent:.3f}")
