import numpy as np
import pytest
import xarray as xr
from scipy import signal

import rsp_core as rsp
from rsp_core.analysis import slabs

pytestmark = pytest.mark.filterwarnings("ignore::rsp_core.UnsettledWarning")

TIME = np.arange(2000) * 0.5


def dataset(weight, time=TIME):
    return xr.Dataset({"weight": (("seed", "time"), np.atleast_2d(weight))}, {"time": time})


def measure(weight):
    return rsp.measure(dataset(weight), discard=0)


def sines(period, count=200):
    return np.sin(2 * np.pi * TIME / period + np.linspace(0, 2 * np.pi, count)[:, None])


def white(count=200):
    return np.random.default_rng(1).normal(size=(count, len(TIME)))


@pytest.mark.parametrize("period", [1.7, 7.77, 31.4, 88.8, 170])
def test_a_clean_cycle(period):
    found = measure(0.3 + 0.1 * sines(period))
    assert found.settled.all()
    np.testing.assert_allclose(found.period, period, rtol=2e-3)
    # An unfinished last cycle leaves up to 1 / (4π · cycles).
    np.testing.assert_allclose(found.amplitude, 0.1, rtol=max(period / 1e4, 1e-3))
    np.testing.assert_allclose(found.mean_weight, 0.3, atol=0.006)


@pytest.mark.parametrize("period", [3.3, 17.1, 61.7])
@pytest.mark.parametrize("noise", [0.2, 1])
def test_a_noisy_cycle_is_resolved_within_a_fourier_bin(period, noise):
    found = measure(sines(period) + noise * white())
    assert found.period.notnull().mean() > 0.95
    miss = abs(found.period - period).dropna("seed", how="all")
    assert miss.quantile(0.95) < 0.2 * period**2 / 1000
    assert (abs(found.period - period) > 2 * found.period_error).mean() < 0.1


def test_harmonics_do_not_bias_the_period():
    sawtooth = signal.sawtooth(2 * np.pi * TIME / 43.21)
    assert measure(sawtooth).period.item() == pytest.approx(43.21, rel=1e-3)


def test_a_noise_driven_resonance():
    radius, angle = 0.97, 0.2
    found = measure(signal.lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], white()))
    peak = np.arccos((1 + radius**2) / (2 * radius) * np.cos(angle))
    assert found.period.notnull().mean() > 0.95
    assert float(found.period.mean()) == pytest.approx(0.5 * 2 * np.pi / peak, rel=0.02)


@pytest.mark.parametrize("correlation", [0, 0.8, 0.98])
def test_noise_is_settled_and_has_no_period(correlation):
    found = measure(signal.lfilter([1], [1, -correlation], white(1000)))
    assert found.period.notnull().mean() < 0.02
    assert found.settled.mean() > 0.97


def test_too_few_cycles_have_no_period():
    assert measure(sines(400)).period.isnull().all()


def test_a_constant_is_settled_with_no_amplitude():
    found = measure(np.full(len(TIME), 1 / 3)).squeeze()
    assert (found.settled, found.amplitude, found.amplitude_error) == (True, 0, 0)
    assert np.isnan(found.period)


@pytest.mark.parametrize(
    "weight",
    [
        np.exp(TIME / 20_000) * sines(20),
        np.exp(-TIME / 300) * sines(20),
        (1 - 0.3 * np.exp(-TIME / 300)) * sines(20) + 0.02 * white(),
        TIME / 1000 + 0.01 * white(),
    ],
    ids=["slow growth", "decay", "noisy relaxation", "drifting mean"],
)
def test_a_drift_is_reported(weight):
    with pytest.warns(rsp.UnsettledWarning, match="200 of 200 runs.*Run longer"):
        found = measure(weight)
    assert not found.settled.any()
    assert (
        found[["amplitude", "period", "amplitude_error", "period_error"]]
        .to_dataarray()
        .isnull()
        .all()
    )


def test_a_simulation_that_is_still_growing_is_unsettled():
    runs = rsp.simulate(
        memory=20, epsilon_m2=5.5, payoffs=(1, 1, 1), agents=50_000, periods=20, start=[1 / 3] * 3
    )
    assert not rsp.measure(runs).settled


@pytest.mark.parametrize(("epsilon_m2", "periods"), [(2, 300), (6, 100), (10, 60)])
def test_errors_cover_the_spread_over_seeds(epsilon_m2, periods):
    runs = rsp.simulate(
        memory=20,
        epsilon_m2=epsilon_m2,
        payoffs=(1, 1, 1),
        agents=100,
        periods=periods,
        seed=range(200),
    )
    found = rsp.measure(runs)
    assert found.settled.mean() > 0.97
    for name in "amplitude", "period":
        value, error = found[name], found[f"{name}_error"]
        assert (abs(value - value.mean()) < 2 * error).sum() / value.count() > 0.88
        assert 0.7 < error.median() / value.std() < 1.6


def test_a_cycle_sampled_too_coarsely_has_no_period():
    """Samples 100 apart show this cycle of 122 as one of 550."""
    runs = rsp.simulate(
        memory=20, epsilon_m2=10, payoffs=(1, 1, 1), agents=500, periods=200, interval=100
    )
    assert np.isnan(rsp.measure(runs).period)
    assert rsp.measure(runs.drop_vars(["memory", "epsilon"])).period > 400


def test_discard_is_a_time_and_defaults_to_half():
    runs = dataset(np.where(TIME < 500, 1, 0.1) * sines(10, 1), TIME + 100)
    xr.testing.assert_identical(rsp.measure(runs), rsp.measure(runs, 600))
    assert rsp.measure(runs).amplitude.item() == pytest.approx(0.1)


def test_a_runs_measures_do_not_depend_on_the_dataset_around_it(simulate, monkeypatch):
    runs = simulate(memory=[8, 12], epsilon=[0.01, 0.1, 0.3], seed=range(3), duration=3000)
    together = rsp.measure(runs)
    assert together.period.count() > 9
    for memory, epsilon, seed in np.ndindex(2, 3, 3):
        place = {"memory": memory, "epsilon": epsilon, "seed": seed}
        xr.testing.assert_identical(rsp.measure(runs.isel(place)), together.isel(place))
    monkeypatch.setattr(slabs, "_SLAB_NUMBERS", 1600)
    turned = rsp.measure(runs.transpose("sample", "seed", "move", "memory", "epsilon"))
    xr.testing.assert_identical(turned.transpose("memory", "epsilon", "seed"), together)


def test_other_moves(simulate):
    runs = simulate(duration=2000)
    paper = rsp.measure(runs, move="paper")
    assert paper.mean_weight == pytest.approx(float(runs.weight[500:, 2].mean()))
    xr.testing.assert_identical(rsp.measure(runs.sel(move="paper"), move="paper"), paper)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda runs: rsp.measure(runs, discard=100), "discard must be a time that leaves 8"),
        (lambda runs: rsp.measure(runs, discard=-1), "discard.*-1"),
        (lambda runs: rsp.measure(runs, move="lizard"), "move.*lizard"),
        (lambda runs: rsp.measure(runs.sel(move="paper")), "only the weight on paper"),
        (lambda runs: rsp.measure(runs.weight), "Dataset"),
        (lambda runs: rsp.measure(runs.drop_vars("weight")), "trajectories: false"),
        (lambda runs: rsp.measure(runs.isel(time=0)), "`time` coordinate"),
        (lambda runs: rsp.measure(runs.isel(time=[0, 1, 5])), "even steps"),
        (lambda runs: rsp.measure(runs.where(runs.time != 80)), "finite"),
    ],
)
def test_bad_input(simulate, call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(simulate())
