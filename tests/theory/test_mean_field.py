import numpy as np
import pytest
import xarray as xr
from scipy import integrate, special

import rsp_core as rsp
from rsp_core.theory import delay
from tests.theory.chain import Chain

START = 0.4, 0.3, 0.3


@pytest.mark.parametrize("form", ["agents", "paper"])
@pytest.mark.parametrize(
    ("payoffs", "memory", "epsilon", "duration", "samples", "start"),
    [
        ("2,1,1", 20, 0.02, 600, 100, START),
        ("2,1,1", 1, 1, 10, 100, START),
        ("1,1,1", 8, 1, 80, 2, (1, 0, 0)),
        ("5,5,2", 30, 3e-5, 1e5, 50, (0.1, 0.1, 0.8)),  # Steps far longer than the memory.
        ("1,1,1", 60, 0.2, 200, 400, START),  # And far shorter.
        ("1,0,0;1,0,0;0,1,0", 5, 0.1, 100, 20, START),  # Mostly ties.
        ("2,1,1", 20, 1e-3, 3, 3, START),
    ],
)
def test_the_error_is_within_the_tolerance(
    form, payoffs, memory, epsilon, duration, samples, start
):
    run = {"memory": memory, "epsilon": epsilon, "payoffs": payoffs, "start": start, "form": form}
    run |= {"duration": duration, "interval": duration / samples}
    default, fine = rsp.mean_field(**run), rsp.mean_field(**run, tolerance=1e-9)
    matrix = rsp.Game([row.split(",") for row in default.matrix.item().split(";")]).matrix
    expected = Chain(matrix, memory, form).solve(epsilon, start, default.time.values)
    np.testing.assert_allclose(default.weight[:, :2], expected, rtol=0, atol=1e-6)
    np.testing.assert_allclose(fine.weight[:, :2], expected, rtol=0, atol=1e-9)
    np.testing.assert_allclose(default.weight.sum("move"), 1)


def test_a_long_memory_satisfies_the_delay_integral_by_direct_quadrature():
    game = {"memory": 10_000, "payoffs": (2, 1, 1)}
    run = rsp.mean_field(**game, epsilon=1e-5, duration=200_000, interval=10, form="paper")
    weight, ages = run.weight.values, np.arange(0, 11_001, 10)
    density = special.gammaincc(10_000, ages)[:, None] / 10_000
    for now in range(2000, 20_000, 1700):
        remembered = integrate.simpson(density * weight[now - ages // 10], x=ages, axis=0)
        rock = rsp.response(**game, weight=remembered).probability.sel(reply="rock").item()
        slope = (weight[now + 1, 0] - weight[now - 1, 0]) / 20
        assert slope / 1e-5 == pytest.approx(rock - weight[now, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("form", "amplitude", "period"), [("paper", 0.1268, 166.9), ("agents", 0.1088, 159.3)]
)
def test_reference_cycles(form, amplitude, period):
    run = {"memory": 20, "epsilon_m2": 6, "payoffs": (1, 1, 1), "form": form}
    measured, cycle = rsp.measure(rsp.mean_field(**run, periods=100)), rsp.limit_cycle(**run)
    assert (measured.amplitude, measured.period) == pytest.approx((amplitude, period), rel=5e-3)
    assert (cycle.amplitude, cycle.period) == pytest.approx((amplitude, period), rel=5e-4)


def test_the_cycle_of_figure_3():
    run = rsp.mean_field(memory=100, epsilon=1e-3, payoffs=(2, 1, 1), duration=40_000)
    assert rsp.measure(run).period == pytest.approx(1375, rel=5e-3)


def test_a_large_population_without_ties_follows_the_equations():
    run = {"memory": 20, "epsilon_m2": [6, 10], "payoffs": (1, 1, 1), "periods": 80}
    theory = rsp.measure(rsp.mean_field(**run))
    simulated = rsp.measure(rsp.simulate(**run, agents=10_000))
    for name in "amplitude", "period":
        np.testing.assert_allclose(theory[name], simulated[name], rtol=0.01)


def test_a_grid_is_laid_out_like_a_simulation_and_holds_its_single_runs():
    grid = {"memory": [12, 9], "epsilon_m2": [9, 0, 3], "payoffs": [(2, 1, 1), (1, 1, 1)]}
    runs = rsp.mean_field(**grid, periods=2)
    simulated = rsp.simulate(**grid, periods=2, agents=2).drop_vars(["agents", "seed"])
    xr.testing.assert_equal(runs.weight.isnull(), simulated.weight.isnull())
    one = rsp.mean_field(memory=9, epsilon_m2=3, payoffs=(2, 1, 1), periods=2, workers=1)
    np.testing.assert_array_equal(runs.weight[1, 2, 0].dropna("sample"), one.weight)
    assert (runs.weight[0, 1] == START).all()
    assert (runs.weight.isel(sample=0) == START).all()


def test_an_unstable_fixed_point_is_never_left():
    run = rsp.mean_field(memory=20, epsilon=0.05, payoffs=(1, 1, 1), periods=500, start=[1 / 3] * 3)
    assert (run.weight == 1 / 3).all()


def test_a_solution_that_does_not_converge_is_not_returned():
    """So close to an unstable point, rounding errors grow with the departure itself."""
    start = 1 / 3 + 1e-13, 1 / 3 - 1e-13, 1 / 3
    with pytest.raises(rsp.ConvergenceError, match=r"memory 20 in game 1,1,1 at epsilon 0\.1"):
        rsp.mean_field(memory=20, epsilon=0.1, payoffs=(1, 1, 1), periods=12, start=start)


def test_steps_too_long_to_iterate_are_shortened(monkeypatch):
    run = {"memory": 20, "epsilon": 0.02, "payoffs": (2, 1, 1), "duration": 1000}
    expected = rsp.mean_field(**run)
    monkeypatch.setattr(delay, "first_step", lambda *_: 400)
    xr.testing.assert_allclose(rsp.mean_field(**run), expected, atol=2e-6)
