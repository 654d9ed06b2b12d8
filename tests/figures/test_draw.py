import numpy as np
import pytest
import xarray as xr
from matplotlib.colors import same_color
from matplotlib.image import imread

import rsp_core as rsp
from rsp_core.figures import (
    derivatives,
    domains,
    estimators,
    figure_04,
    figure_07,
    figure_09,
    figure_10,
    grids,
    long_run_share,
    memory_advantage,
    onsets,
    orbits,
    period_scaling,
    style,
    weights,
)
from rsp_core.figures.draw import draw
from tests.sweep.test_populations import GRID, MIX

ONSET = {
    "memory": [8, 5],
    "epsilon": None,
    "epsilon_m2": [9, 2, 6],
    "payoffs": [[1, 1, 1], [2, 1, 1]],
    "seed": [0, 1, 2],
}
NINE = {"memory": [8, 7], "epsilon": [0.2, 0.05], "agents": [40, 10], "mean_field": True}
ODD_NAME = {"matrix": [[0, 2, -1], [-1, 0, 2], [2, -1, 0]], "name": r"_win $1 \or{ $2"}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("one_run", {}),
        ("too_short", {"duration": 2, "memory": [10]}),
        ("seeds", {"seed": {"from": 0, "to": 600}, "duration": 50, "trajectories": False}),
        ("games", {"payoffs": [ODD_NAME, [1, 1, 1]]}),
        ("crowded", {**ONSET, "agents": [5, 10, 20], "payoffs": [ODD_NAME, [1, 1, 1]]}),
        ("ratios", {"epsilon": None, "epsilon_ratio": [0, 0.5, 2], "theory": True}),
        ("memories", {"memory": [2, 10, 20], "theory": True, "payoffs": [ODD_NAME, [1, 1, -1]]}),
        ("figure_10", {"epsilon": [1e-4, 1e-3, 1e-2, 1e-1]}),
        ("period_scaling", {**ONSET, "memory": [5, 8, 11]}),
        ("mixes", {**MIX, **GRID}),
        ("ten_memories", {**MIX, "population": dict.fromkeys(range(1, 11), 2), "seed": [0, 1]}),
        ("figure_07", {**MIX, "population": {4: 9, 12: 0}, "seed": [0, 1]}),
        ("figure_07", {**MIX, "population": [{4: 2, 12: 9}], "seed": [0, 1], "epsilon": [1e-3]}),
        ("figure_10", {**MIX, "trajectories": False}),
        ("memory_advantage", {}),
        ("figure_02", {"mean_field": True, "seed": [0, 1], "duration": 2}),
        ("figure_03", {**MIX, "kappa": 0, "mean_field": True}),
        ("figure_03", {"mean_field": True, "follow": [0], "memory": [5, 9]}),
        ("figure_04", {"follow": [3, 1], "move": "paper", "memory": [10]}),
        ("figure_09", {**NINE, "duration": 5}),
        ("orbits", {**MIX, "epsilon": [0, 0.1]}),
        ("orbits", {**ONSET, "memory": [8], "payoffs": [ODD_NAME, [1, 1, 1]], "mean_field": True}),
        ("long_run_share", {**MIX, "payoffs": [ODD_NAME, [1, 1, 1]], "seed": [0, 1]}),
    ],
)
def test_any_sweep_gets_a_figure(run_sweep, name, changes):
    config = run_sweep(name, **changes).config
    layout = config.layout
    draw(config, name)
    assert imread(layout.figure(name, "png")).std() > 0.05
    pdf = layout.figure(name, "pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/Subtype /Image" not in pdf
    assert b"/Type3" not in pdf


def test_figure_10_shows_means_over_seeds_and_the_onset(run_sweep):
    results = xr.load_dataset(run_sweep(**ONSET).layout.result("small"))
    assert figure_10.fits(results)
    (axes,) = figure_10.draw(results).axes
    assert len(axes.containers) == 4
    first = results.amplitude.sel(game="1,1,1", memory=5, epsilon_m2=[2, 6, 9]).mean("seed")
    np.testing.assert_allclose(axes.containers[0].lines[0].get_ydata().astype(float), first)
    assert axes.lines[-1].get_xdata()[0] == pytest.approx(3.723, abs=1e-3)


def test_figure_10_has_the_theory_on_both_sides_of_onset(run_sweep):
    done = run_sweep(**{**ONSET, "memory": [20], "payoffs": [[1, 1, 1]]}, theory=True)
    results = xr.load_dataset(done.layout.result("small"))
    noise, cycle = figure_10.draw(results).axes[0].lines[:2]
    theory = results.theory_amplitude.squeeze()
    np.testing.assert_equal(np.array(noise.get_ydata()), [theory.sel(epsilon_m2=2), np.nan, np.nan])
    ends = [[400 * results.epsilon_c.item(), 0], [9, theory.sel(epsilon_m2=9)]]
    np.testing.assert_allclose(cycle.get_xydata()[[0, -1]], ends)


def test_figure_7_shows_the_first_surviving_seed_and_says_so(run_sweep):
    done = run_sweep(**{**MIX, "population": {4: 17, 12: 3}}, seed=list(range(4, 24)), duration=300)
    results = xr.load_dataset(done.layout.result("small"))
    long = results.headcount.sel(memory=12)
    (surviving,) = np.nonzero(long[:, -1].values)
    assert surviving[0] > 0  # So that there are seeds to pass over.
    assert figure_07.fits(results)
    figure = figure_07.draw(results)
    counts, _, alive = figure.axes
    np.testing.assert_array_equal(counts.lines[1].get_ydata(), long[surviving[0]])
    assert counts.lines[2].get_ydata()[0] == 20 * results.critical_share
    assert f"Seed {4 + surviving[0]} is the first" in figure.get_supxlabel()
    assert f"{len(surviving)} of 20 seeds" in alive.get_legend().texts[0].get_text()


def test_the_advantage_is_drawn_against_the_long_memorys_share(run_sweep):
    mixes = [{4: 5, 12: 15}, {4: 9, 12: 1}]
    done = run_sweep(**{**MIX, "population": mixes, "kappa": 0}, seed=[0, 1])
    results = xr.load_dataset(done.layout.result("small"))
    assert memory_advantage.fits(results)
    advantage = results.mean_score.diff("memory").mean("seed").values.ravel()
    points = memory_advantage.draw(results).axes[0].lines[0].get_xydata()
    np.testing.assert_allclose(points, [[0.1, advantage[1]], [0.75, advantage[0]]])


def test_the_long_run_share_is_drawn_against_asymmetry(run_sweep):
    done = run_sweep(**MIX, payoffs=[[4, 2, 2], [3, 3, 3]], seed=[0, 1, 2], duration=200)
    results = xr.load_dataset(done.layout.result("small"))
    assert long_run_share.fits(results)
    share = results.long_run_share.sel(memory=12).mean("seed").values
    points = long_run_share.draw(results).axes[0].lines[0].get_xydata()
    np.testing.assert_allclose(points, [[1, share[1]], [2, share[0]]])


def test_onsets_have_three_branches_in_the_symmetric_game_and_one_in_others():
    found = rsp.hopf(memory=range(2, 23), payoffs=[(3, 3, 3), (2, 1, 1)])
    *branches, _ = onsets.draw(found.isel(game=0)).axes[0].lines
    assert [set(line.get_xdata() % 3) for line in branches] == [{0}, {1}, {2}]
    assert branches[2].get_xydata()[-1] == pytest.approx([20, 400 * 0.01077571])
    assert [label for label, _ in onsets.branches(found)] == ["game 3,3,3", "game 2,1,1"]
    assert len(onsets.draw(found.isel(game=1, memory=0)).axes[0].lines) == 2


def test_onsets_are_drawn_even_if_there_are_none(run_config):
    config = run_config(onsets={"mine": {"memory": 1, "payoffs": [1, 1, 1]}}).config
    draw(config, "mine")
    assert imread(config.layout.figure("mine", "png")).std() > 0.05


def test_the_period_figure_states_the_exponent(run_sweep):
    done = run_sweep(memory=[8, 11, 20], epsilon=None, epsilon_m2=[12], duration=5000)
    results = xr.load_dataset(done.layout.result("small"))
    assert period_scaling.fits(results)
    legend = period_scaling.draw(results).axes[0].get_legend()
    assert f"{results.period_exponent.item():.3f}" in legend.texts[0].get_text()

    for payoffs, reach in ([(1, 1, 1), (2, 1, 1)], 500), ((1, 1, 1), 20):
        further = rsp.hopf(memory=[50, 500], payoffs=payoffs)
        assert period_scaling.draw(results, further).axes[0].lines[-1].get_xdata()[-1] == reach


@pytest.mark.parametrize(
    ("periods", "mean", "error"),
    [([1, 2, 6], 3, (7 / 3) ** 0.5), ([4, np.nan], 4, 0.5), ([4, np.nan, np.nan], np.nan, np.nan)],
)
def test_points_need_half_the_seeds_and_a_lone_run_keeps_its_error(periods, mean, error):
    period = xr.DataArray(periods, dims="seed")
    results = xr.Dataset({"period": period, "period_error": 0 * period + 0.5})
    np.testing.assert_allclose(grids.over_seeds(results, "period"), [mean, error])


def test_figure_1_marks_each_memory_by_its_reply():
    found = rsp.domains(memory=3, payoffs=(1, 1, 1))
    marks = {each.get_label(): each for each in domains.draw(found).axes[0].collections}
    assert marks["tie"].get_offsets().tolist() == [[0, 2], [1, 0], [1, 1], [2, 1]]
    assert [0, 3] in marks["rock"].get_offsets().tolist()
    assert same_color(marks["rock"].get_facecolor()[0], style.MOVE_COLOURS["rock"])
    many = domains.draw(rsp.domains(memory=300, payoffs=[(k, 1, 1) for k in range(1, 6)]))
    assert many.axes[0].images[0].get_array()[300, 0] == 0  # Rock, against all scissors.
    assert "The first 4 of 5 games" in many.get_supxlabel()


def test_figures_2_and_3_draw_each_form_over_the_first_run(run_sweep):
    results = xr.load_dataset(run_sweep(seed=[4, 2], mean_field=True).layout.result("small"))
    panels = weights.draw(results).axes
    for axes, form in zip(panels[1::2], ["paper", "agents"], strict=True):
        own = results.sel(seed=4, form=form, time=axes.lines[0].get_xdata())
        drawn = np.transpose([line.get_ydata() for line in axes.lines])
        np.testing.assert_array_equal(drawn, np.hstack([own.weight, own.theory_weight]))
        assert own.time[-1] == 1000


def test_figure_4_draws_the_agents_estimates_of_the_measured_move(run_sweep):
    results = xr.load_dataset(run_sweep(follow=[7], move="scissors").layout.result("small"))
    truth, logistic, counting = figure_04.draw(results).axes[0].lines
    own = results.sel(time=truth.get_xdata(), agent=7)
    np.testing.assert_array_equal(truth.get_ydata(), own.weight.sel(move="scissors"))
    np.testing.assert_array_equal(logistic.get_ydata(), own.estimate.sel(estimator="logistic"))
    np.testing.assert_allclose(counting.get_ydata(), (own.remembered_move == 1).mean("recency"))


def test_figures_5_and_6_are_densities_and_count_the_limits():
    found = rsp.compare_estimators(memory=6, p0=0.2, p1=0.3, sequences=500)
    figure = estimators.draw(found)
    density, edges, _ = figure.axes[0].patches[0].get_data()
    assert density @ np.diff(edges) == pytest.approx(1)
    assert f"of which {found.no_maximum.item()} have no maximum" in figure.get_supxlabel()


def test_figure_8_pairs_each_derivative_with_its_own_formula(run_config):
    done = run_config(derivatives={"mine": {"memory": [902, 900, 901]}})
    values, gaps = derivatives.draw(xr.load_dataset(done.layout.result("mine"))).axes
    assert min(abs(line.get_ydata()).min() for line in values.lines) > 12
    assert max(np.abs(line.get_ydata()).max() for line in gaps.lines) < 0.5


def test_figure_9_has_a_column_for_each_memory(run_sweep):
    results = xr.load_dataset(run_sweep(**NINE).layout.result("small"))
    assert figure_09.fits(results)
    panels = figure_09.draw(results).axes
    assert panels[1].get_title().startswith("m = 8, ε = 0.05")
    run = results.weight.sel(memory=8, epsilon=0.05, agents=10, move="rock")
    np.testing.assert_array_equal(panels[1].lines[0].get_ydata()[:50], run[:50])


def test_an_orbit_starts_at_its_corner(run_sweep):
    done = run_sweep(epsilon=[0.1, 0.2], start=[0, 1, 0])
    axes = orbits.draw(xr.load_dataset(done.layout.result("small"))).axes[0]
    (corner,) = (text.xy for text in axes.texts if text.get_text() == "scissors")
    np.testing.assert_allclose(axes.lines[0].get_xydata(), [corner])
