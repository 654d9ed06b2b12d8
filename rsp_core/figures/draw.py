"""Choosing and saving the figure of a sweep."""

import xarray as xr

from rsp_core.figures import figure_10, first_look, period_scaling
from rsp_core.sweep.store import Layout, atomically

_PAPER = {"figure_10": figure_10, "period_scaling": period_scaling}


def draw(layout: Layout, sweep: str) -> None:
    """A sweep named after one of the paper's figures gets that one, if its dimensions suit it."""
    with xr.open_dataset(layout.result(sweep), engine="netcdf4") as results:
        paper = _PAPER.get(sweep)
        figure = (paper if paper and paper.fits(results) else first_look).draw(results)
    for suffix in "png", "pdf":
        with atomically(layout.figure(sweep, suffix)) as draft:
            figure.savefig(draft, dpi=150)
