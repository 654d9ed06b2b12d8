import shlex

import numpy as np
import pytest
import xarray as xr
from click.testing import CliRunner
from matplotlib.figure import Figure
from matplotlib.image import imread
from scipy import stats

import rsp_core as rsp
from rsp_core.cli.main import main
from rsp_core.figures import chosen, trajectories
from rsp_core.query.selection import read_request

ONE = {"epsilon_m2": 9, "game": "2,1,1", "seed": 2}
WORDS = "epsilon_m2=9 game=2,1,1 seed=2"


@pytest.fixture
def draw(sweep):
    def make(words, **view):
        return chosen.draw(sweep, read_request(sweep, words.split()), chosen.View(**view))

    return make


@pytest.mark.parametrize("x", ["epsilon_m2", "epsilon"])
def test_curves_are_means_with_standard_errors(draw, sweep, x):
    figure = draw("amplitude game=0.5,1,1", x=x)
    for memory, bars in zip((12, 4), figure.axes[0].containers, strict=True):
        runs = sweep.amplitude.sel(game="0.5,1,1", memory=memory)
        assert bars.get_label() == f"m = {memory}"
        np.testing.assert_allclose(bars.lines[0].get_xydata().T, [runs[x], runs.mean("seed")])
        lengths = np.ptp(bars.lines[2][0].get_segments(), axis=1)[:, 1]
        np.testing.assert_allclose(lengths, 2 * stats.sem(runs, axis=1))


@pytest.mark.parametrize("x", ["epsilon_m2", "epsilon", "memory"])
def test_only_selected_points_are_drawn(draw, sweep, x):
    axes = draw("amplitude game=0.5,1,1 epsilon=0.0625", x=x).axes[0]
    points = np.concatenate([bars.lines[0].get_xydata() for bars in axes.containers])
    means = sweep.amplitude.sel(game="0.5,1,1").mean("seed")
    drawn = points[np.isfinite(points.astype(float)).all(axis=1), 1]
    assert sorted(drawn) == pytest.approx(sorted([means[0, -1].item(), means[1, 0].item()]))


def test_a_map_has_sorted_axes_and_counts_its_gaps(draw, sweep):
    figure = draw("amplitude game=2,1,1", x="epsilon_m2", y="memory")
    expected = sweep.amplitude.sel(game="2,1,1", memory=[4, 12]).mean("seed")
    np.testing.assert_allclose(figure.axes[0].images[0].get_array().filled(np.nan), expected)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["4", "12"]
    assert "NaN in 6 of 56 values" in figure.get_supxlabel()


def test_each_run_has_a_panel_at_its_own_times(draw, sweep):
    for memory, axes in zip((12, 4), draw(f"weight {WORDS} time=10:").axes, strict=True):
        run = sweep.weight.sel(ONE).sel(memory=memory, move="scissors")
        run = run[run.time.values >= 10]
        assert (axes.get_title(), axes.lines[1].get_label()) == (f"m = {memory}", "scissors")
        np.testing.assert_array_equal(axes.lines[1].get_data(), [run.time, run])


def test_a_mean_trajectory(draw, sweep):
    (line,) = draw("weight memory=4 epsilon_m2=9 game=2,1,1 move=rock", mean="seed").axes[0].lines
    runs = sweep.weight.sel(memory=4, epsilon_m2=9, game="2,1,1", move="rock")
    np.testing.assert_allclose(line.get_ydata(), runs.mean("seed"))


def test_an_orbit_lies_on_the_triangle(draw, sweep):
    _, first, _ = draw(f"weight {WORDS} memory=4", orbit=True).axes[0].lines
    _, scissors, paper = sweep.weight.sel(ONE).sel(memory=4).values.T
    np.testing.assert_allclose(first.get_data(), [scissors + paper / 2, paper * 3**0.5 / 2])


def test_a_solution_of_the_theory_needs_no_seed():
    solution = rsp.mean_field(memory=5, epsilon=0.3, payoffs=(2, 1, 1), duration=50)
    figure = chosen.draw(solution, read_request(solution, ["weight"]), chosen.View())
    np.testing.assert_array_equal(figure.axes[0].lines[2].get_ydata(), solution.weight[:, 2])


def test_text_is_not_drawn():
    onsets = rsp.hopf(memory=[5, 8], payoffs=(2, 1, 1))
    with pytest.raises(ValueError, match="is text"):
        chosen.draw(onsets, read_request(onsets, ["status"]), chosen.View())


def test_a_long_run_keeps_its_extremes():
    line = np.sin(np.arange(100_003))
    line[[777, 54_321]] = 5, -7
    axes = Figure().subplots()
    trajectories.draw(axes, xr.DataArray(line, {"time": np.arange(len(line))}, name="weight"))
    time, shown = axes.lines[0].get_data()
    assert len(time) < 10_000
    assert {0, 777, 54_321, 100_002} <= set(time)
    np.testing.assert_array_equal(shown, line[time])


@pytest.mark.parametrize(
    ("words", "view", "message"),
    [
        ("weight", {}, r"makes 168 panels; the limit is 12. Select fewer, as with seed=5"),
        ("amplitude", {"x": "seed"}, "42 curves"),
        ("amplitude settled", {}, "one variable"),
        ("amplitude", {"x": "agents"}, "does not vary along agents"),
        ("amplitude", {"x": "memory", "y": "memory"}, "two dimensions"),
        ("amplitude", {"orbit": True}, "from `weight`"),
        (f"weight {WORDS} move=rock", {"orbit": True}, "three moves"),
        (f"weight {WORDS}", {"log": "x"}, "would hide"),
        ("game", {}, "is a coordinate"),
        ("weight", {"x": "sample"}, "no coordinate 'sample'"),
    ],
)
def test_what_cannot_be_drawn_whole_is_refused(draw, words, view, message):
    with pytest.raises(ValueError, match=message):
        draw(words, **view)


@pytest.mark.parametrize(
    "words",
    [
        "amplitude --log y",
        "settled --x game memory=4",
        "amplitude --y game",
        "weight memory=12 seed=2 move=rock --x time --y epsilon_m2",
        "weight time=60 memory=4 seed=2 game=2,1,1",
        "weight seed=2 epsilon_m2=9 --orbit",
    ],
)
def test_the_command_writes_a_picture(sweep_file, tmp_path, words):
    command = "plot", str(sweep_file), *shlex.split(words), "--out", str(tmp_path / "new/it.png")
    assert not CliRunner().invoke(main, command).exception
    assert imread(tmp_path / "new/it.png").std() > 0.05


def test_results_are_never_overwritten_by_their_picture(sweep_file):
    before = sweep_file.read_bytes()
    result = CliRunner().invoke(
        main, ["plot", str(sweep_file), "amplitude", "--out", str(sweep_file)]
    )
    assert "must end in" in str(result.exception)
    assert sweep_file.read_bytes() == before
