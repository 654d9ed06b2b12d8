"""Figure 1 of Burridge (2015): the best reply to each memory."""

import numpy as np
import xarray as xr
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from rsp_core.figures import captions, style
from rsp_core.model.replies import REPLIES, TIE

CAPTION = """Each point is a possible memory, coloured by the move that earns most against it.
Crosses are ties, after which an agent leaves its strategy as it is."""
_MOST_GAMES = 4
_MOST_MARKED = 120  # A longer memory is drawn as an image.
_MARKERS = "os^x"


def draw(results: xr.Dataset) -> Figure:
    results = results if "game" in results.dims else results.expand_dims("game")
    games, memory = min(results.game.size, _MOST_GAMES), results.memory.item()
    figure = style.new_figure(max(5, 3.6 * games), 4.2)
    panels = figure.subplots(1, games, squeeze=False)[0]
    looks = list(zip(REPLIES, [*style.MOVE_COLOURS.values(), "black"], _MARKERS, strict=True))
    for game, axes in enumerate(panels):
        own = results.isel(game=game)
        reply = own.reply.values
        for code, (name, colour, marker) in enumerate(looks):
            size = min(30, (130 / memory) ** 2) if memory <= _MOST_MARKED else 0
            points = np.nonzero(reply == code) if size else ([], [])
            axes.scatter(*points, size or 20, colour, marker=marker, linewidths=0.9, label=name)
        if memory > _MOST_MARKED:
            colours = ListedColormap([colour for _, colour, _ in looks])
            axes.imshow(reply.T, colours, vmin=0, vmax=TIE, origin="lower", interpolation="nearest")
        ties = f"{np.count_nonzero(reply == TIE):,} ties in {own.reply.count().item():,}"
        axes.set(xlabel=own.rocks.long_name, ylabel=own.scissors.long_name, aspect="equal")
        axes.set_title(f"{captions.describe(own, 'game')}:  {ties}", fontsize="medium")
        axes.locator_params(integer=True)
    panels[-1].legend(title="best reply", loc="upper right")
    figure.suptitle("The best reply to each memory")
    shown = f" The first {games} of {results.game.size:,} games." * (games < results.game.size)
    captions.footnote(figure, f"{captions.describe(results, 'memory')}.{shown}")
    return figure
