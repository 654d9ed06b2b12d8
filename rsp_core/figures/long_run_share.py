"""The long memory's long-run share, which vanishes as the payoffs become equal."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.analysis.repeats import average
from rsp_core.figures import captions, style, two_memories
from rsp_core.model.game import as_game

CAPTION = """How far a long memory spreads, and how often it survives, as the payoffs grow unequal.
The curves are uneven because results jump where a change of payoffs makes or breaks ties."""
_FEWEST_SURVIVORS = 3


def fits(results: xr.Dataset) -> bool:
    if not two_memories.varies_only(results, "game", "seed"):
        return False
    ratios = list(map(_asymmetry, results.matrix.values))
    return all(ratios) and len(set(ratios)) == len(ratios)


def draw(results: xr.Dataset) -> Figure:
    results = results.squeeze()
    ratio = xr.DataArray(list(map(_asymmetry, results.matrix.values)), dims="game")
    long = results.isel(memory=-1).assign_coords(ratio=ratio).sortby("ratio")
    surviving = ~long.extinct
    typical = surviving & (surviving.sum("seed") >= _FEWEST_SURVIVORS)
    name = captions.describe(long, "memory")

    figure = style.new_figure(7, 6.4)
    share, survival = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    for label, value, colour in [
        ("all seeds", long.long_run_share, style.COLOURS[0]),
        (
            f"surviving seeds, if {_FEWEST_SURVIVORS} or more",
            long.long_run_share.where(typical),
            style.COLOURS[1],
        ),
    ]:
        points = {**style.POINTS, "color": colour}
        share.errorbar(long.ratio, *average(value)[:2], **points, label=label)
    label = "predicted critical share"
    share.plot(long.ratio, long.critical_share, **style.PAPER_LINE, marker="_", label=label)
    share.set(ylabel=f"long-run share of {name}", title="Unequal payoffs favour the long memory")
    share.set_ylim(bottom=0)
    share.legend(fontsize="small")
    survival.errorbar(long.ratio, *average(surviving)[:2], **style.POINTS)
    survival.set(
        xlabel=f"largest win over smallest win, from game {captions.literal(long.game[0].item())} "
        f"to {captions.literal(long.game[-1].item())}",
        ylabel="share of seeds\nin which it survives",
        ylim=(0, 1),
    )
    bars = f"Bars: one standard error over {results.sizes['seed']:,} seeds, or those that survive."
    captions.footnote(figure, f"{captions.fixed_parameters(results)}\n{bars}")
    return figure


def _asymmetry(matrix: str) -> float:
    """0 if nothing is ever won."""
    wins = [payoff for row in as_game("matrix", matrix).matrix for payoff in row if payoff > 0]
    return float(max(wins) / min(wins)) if wins else 0
