"""Choosing and saving the figure of a results file."""

from contextlib import ExitStack

import xarray as xr

from rsp_core.figures import (
    figure_07,
    figure_10,
    first_look,
    long_run_share,
    memory_advantage,
    onsets,
    period_scaling,
)
from rsp_core.figures.sources import sources
from rsp_core.sweep.config import Config
from rsp_core.sweep.store import atomically

_PAPER = {
    "figure_07": figure_07,
    "figure_10": figure_10,
    "long_run_share": long_run_share,
    "memory_advantage": memory_advantage,
    "period_scaling": period_scaling,
}


def draw(config: Config, name: str) -> None:
    """A sweep named after one of the paper's figures gets that one, if its dimensions suit it."""
    with ExitStack() as files:
        results, *companions = (
            files.enter_context(xr.open_dataset(path, engine="netcdf4"))
            for path in sources(config, name)
        )
        if name in config.onsets:
            figure = onsets.draw(results)
        elif name in _PAPER and _PAPER[name].fits(results):
            figure = _PAPER[name].draw(results, *companions)
        else:
            figure = first_look.draw(results)
    for suffix in "png", "pdf":
        with atomically(config.layout.figure(name, suffix)) as draft:
            figure.savefig(draft, dpi=150)
