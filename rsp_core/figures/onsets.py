"""The onset against memory, which in the symmetric game has three branches."""

from collections.abc import Iterator

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, style
from rsp_core.model.game import as_game
from rsp_core.model.scales import ONSET_EPSILON_M2, onset_period

CAPTION = """The learning rate and period at which the delay equations begin to cycle, scaled by the
paper's powers of m. In the symmetric game they have three branches, by m mod 3, and the paper's
limits belong to one of them."""


def draw(results: xr.Dataset) -> Figure:
    figure = style.new_figure(7, 6.4)
    rate, period = figure.subplots(2, sharex=True)
    for (label, branch), colour in zip(branches(results), style.COLOURS, strict=False):
        m = branch.memory
        dots = {"marker": "o", "markersize": 2.5, "linewidth": 0, "color": colour, "label": label}
        rate.plot(m, branch.epsilon_c * m**2, **dots)
        period.plot(m, branch.period_c / m**1.5, **dots)
    for axes, limit in (rate, ONSET_EPSILON_M2), (period, onset_period(1)):
        axes.axhline(limit, **style.PAPER_LINE, label="the paper's limit for 1,1,1")
    # The memories set the range, even if none of them has an onset.
    rate.update_datalim([(m, ONSET_EPSILON_M2) for m in results.memory.values.flat])
    rate.set(xscale="log", ylabel="$ε_c m^2$", title="The onset of cycles against memory")
    period.set(xlabel=results.memory.long_name, ylabel="period at onset / $m^{3/2}$")
    rate.legend(title=captions.overflow(results.game.size), fontsize="small", markerscale=2)

    fixed = [captions.describe(results, "game")] if results.game.size == 1 else []
    note = ", ".join([*fixed, f"theory in the {results.form!r} form."])
    if missing := int(results.epsilon_c.isnull().sum()):
        note += f" Left out: {missing:,} of {results.epsilon_c.size:,} points, which have no onset."
    captions.footnote(figure, note)
    return figure


def branches(results: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    """The curves with their labels: by remainder for a symmetric game alone, or else by game."""
    results = results.expand_dims([name for name in ("memory", "game") if name not in results.dims])
    results = results.sortby("memory")
    for place in range(results.game.size):
        curve = results.isel(game=place)
        if results.game.size == 1 and _is_symmetric(curve.matrix.item()):
            for remainder, branch in curve.groupby(curve.memory % 3):
                yield f"m mod 3 = {remainder}", branch
        else:
            yield captions.describe(curve, "game"), curve


def _is_symmetric(matrix: str) -> bool:
    rows = as_game("matrix", matrix).matrix
    return all(rows[i][j] == rows[i - 1][j - 1] for i in range(3) for j in range(3))
