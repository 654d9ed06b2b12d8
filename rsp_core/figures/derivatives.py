"""Figure 8 of Burridge (2015): exact derivatives against equations 40 to 44."""

import xarray as xr
from matplotlib.figure import Figure

from rsp_core.figures import captions, style

CAPTION = """Derivatives of the probability that rock or scissors is the best reply, at the fixed
point of the symmetric game: exact sums (points) and the paper's expansion (lines). They share their
growth as √m. The difference, below, tends to a constant that depends on m mod 3."""
# The reply, the weight along which it is differentiated, and the paper's coefficient and sign.
_DERIVATIVES = [
    ("rock", "scissors", "b", 1),
    ("rock", "rock", "a", 1),
    ("scissors", "scissors", "c", -1),
    ("scissors", "rock", "b", -1),
]


def draw(results: xr.Dataset) -> Figure:
    results = results.sortby("memory")
    figure = style.new_figure(7, 7)
    values, gaps = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    for reply, along, coefficient, sign in _DERIVATIVES:
        exact, formula = results.derivative.sel(reply=reply, along=along), results[coefficient]
        colour, minus = style.MOVE_COLOURS[reply], "−" * (sign < 0)
        label = f"$∂p_{reply[0].upper()}/∂{along[0]}$, against {minus}${coefficient}$"
        points = {"color": colour, "markersize": 3, "markeredgewidth": 0.7, "linewidth": 0}
        points |= {"marker": "o"} if reply == along else {"marker": "s", "markerfacecolor": "none"}
        values.plot(results.memory, exact, **points, label=label)
        values.plot(results.memory, sign * formula, color="black", linewidth=0.8)
        gaps.plot(results.memory, exact - sign * formula, **points)
    values.set(ylabel="derivative", title="Exact derivatives, and equations 42 to 44")
    values.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")
    gaps.axhline(0, color="black", linewidth=0.8)
    gaps.set(xlabel=results.memory.long_name, ylabel="exact value less the formula")
    captions.footnote(figure, "game 1,1,1, at the weights (⅓, ⅓, ⅓).")
    return figure
