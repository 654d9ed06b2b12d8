"""Figure 7 of Burridge (2015), over many seeds: a long memory invades until cycles begin."""

import math

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, style, two_memories

CAPTION = """One agent with a long memory joins many with a short one, and agents copy those who
score more. Its line spreads until it is common enough to set off cycles. The paper shows one run.
The bands and the bottom panel add how such runs vary, and how often the line dies out."""
_BAND = 0.1, 0.9


def fits(results: xr.Dataset) -> bool:
    return (
        two_memories.varies_only(results, "seed")
        and "headcount" in results
        and not results.extinct[..., -1].all()
    )


def draw(results: xr.Dataset) -> Figure:
    results = results.squeeze().load()
    short, long = (results.isel(memory=end) for end in (0, -1))
    survivors = results.isel(seed=~long.extinct.values)
    run, time = survivors.isel(seed=0), results.time

    figure = style.new_figure(8, 8)
    counts, cycle, alive = figure.subplots(3, sharex=True, height_ratios=[5, 2, 2])
    for memory, colour in zip((short, long), style.COLOURS, strict=False):
        name, own = captions.describe(memory, "memory"), {"memory": memory.memory.item()}
        label = f"{name}, seed {run.seed.item()}"
        counts.plot(time, run.headcount.sel(own), color=colour, linewidth=0.9, label=label)
        band = survivors.headcount.sel(own).quantile(_BAND, "seed")
        label = f"{name}, {_BAND[0]:.0%} to {_BAND[1]:.0%} of surviving seeds"
        counts.fill_between(time, *band, color=colour, alpha=0.2, linewidth=0, label=label)
    two_memories.mark_critical_share(counts.axhline, results, results.agents.item())
    counts.set(ylabel=results.headcount.long_name, title="A long memory invades until cycles begin")
    counts.set_ylim(bottom=0)
    counts.legend(loc="center right", ncols=3, fontsize="x-small")

    cycle.plot(time, run.weight.sel(move="paper"), color=style.MOVE_COLOURS["paper"], linewidth=0.6)
    cycle.set_ylabel(f"weight on paper\nin seed {run.seed.item()}")

    seeds, surviving = results.sizes["seed"], survivors.sizes["seed"]
    rate = surviving / seeds
    error = math.sqrt(rate * (1 - rate) / seeds)
    label = f"survives in {surviving:,} of {seeds:,} seeds: {rate:.0%} ± {error:.0%}"
    alive.plot(time, (long.headcount > 0).mean("seed"), color=style.COLOURS[1], label=label)
    name = captions.describe(long, "memory")
    alive.set(xlabel="time", ylabel=f"share of seeds\nwith {name}", ylim=(0, 1.05))
    alive.set_xlim(0, time.max().item())
    alive.legend(fontsize="small")
    chosen = f"Seed {run.seed.item()} is the first in which the long memory survives to the end."
    captions.footnote(figure, f"{captions.fixed_parameters(results)}\n{chosen}")
    return figure
