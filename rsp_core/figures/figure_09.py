"""Figure 9 of Burridge (2015): two learning rates, at its memory and at the next."""

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from rsp_core.figures import captions, excerpts, grids, style

CAPTION = """Runs at each learning rate and memory (blue), under equations 28 and 29 (black). The
paper prints m = 100 alone. The bottom row tells noise from a limit cycle: below onset the amplitude
falls as 1/√L, and above it the amplitude stays."""
_PERIODS = 15


def fits(results: xr.Dataset) -> bool:
    return (
        "theory_weight" in results
        and grids.varied(results) - {"seed"} == {"memory", "epsilon", "agents"}
        and max(results.sizes["memory"], results.sizes["epsilon"]) <= 3
    )


def draw(results: xr.Dataset) -> Figure:
    results = results.squeeze().sortby(["memory", "epsilon", "agents"])
    rates, memories = results.sizes["epsilon"], results.sizes["memory"]
    figure = style.new_figure(4.3 * memories, 3.2 + 2 * rates)
    heights = [2] * rates + [2.6]
    *rows, bottom = figure.subplots(rates + 1, memories, sharey="row", height_ratios=heights)
    shown = excerpts.opening(grids.first_run(results.isel(memory=0)), _PERIODS)
    for column in range(memories):
        own = results.isel(memory=column)
        for row, panels in enumerate(rows):
            _draw_run(panels[column], grids.first_run(own.isel(epsilon=row)).isel(shown))
        _draw_amplitudes(bottom[column], own)
    bottom[-1].legend(fontsize="small", loc="lower left")
    figure.suptitle("One more remembered move shifts the onset")
    run = grids.first_run(results)
    which = ", ".join(captions.describe(run, name) for name in ("agents", "seed"))
    captions.caption(figure, results, note=f"The runs shown have {which}.")
    return figure


def _draw_run(axes: Axes, run: xr.Dataset) -> None:
    rock = run.sel(move="rock")
    axes.plot(rock.time, rock.weight, color=style.MOVE_COLOURS["rock"], linewidth=0.8)
    axes.plot(rock.time, rock.theory_weight.sel(form="paper"), color="black", linewidth=0.8)
    axes.set(xlabel="time", ylabel="weight on rock")
    axes.set_title(
        f"{captions.describe(run, 'memory')}, {captions.learning_rate(run)}", size="medium"
    )
    axes.margins(x=0)


def _draw_amplitudes(axes: Axes, results: xr.Dataset) -> None:
    agents = results.agents.values
    for place, colour in zip(range(results.sizes["epsilon"]), style.COLOURS, strict=False):
        own = results.isel(epsilon=place)
        points = {**style.POINTS, "color": colour, "label": captions.describe(own, "epsilon")}
        axes.errorbar(agents, *grids.over_seeds(own, "amplitude"), **points)
    if (least := results.amplitude.isel(agents=0).min().item()) > 0:
        falling = 0.7 * least * (agents / agents[0]) ** -0.5
        axes.plot(agents, falling, **style.PAPER_LINE, label="slope of 1/√L")
        axes.set_yscale("log")
        axes.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
        axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xscale="log", xlabel=results.agents.long_name, ylabel="amplitude")
    axes.set_xticks(agents, [f"{size:,}" for size in agents])
    axes.set_xticks([], minor=True)
