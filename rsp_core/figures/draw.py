"""Choosing and saving the figure of a results file."""

from contextlib import ExitStack
from importlib import import_module
from types import ModuleType

import xarray as xr

from rsp_core.figures import sources
from rsp_core.figures.saving import save, styled
from rsp_core.files.opening import open_results
from rsp_core.sweep.config import Config


def drawing(config: Config, name: str, results: xr.Dataset) -> ModuleType:
    """The module with the figure's `draw` and `CAPTION`: the first whose `fits` does not object."""
    modules = (import_module(f"{__package__}.{each}") for each in sources.modules(config, name))
    return next(each for each in modules if not hasattr(each, "fits") or each.fits(results))


def draw(config: Config, name: str) -> None:
    with ExitStack() as stack:
        stack.enter_context(styled())
        results, *companions = (
            stack.enter_context(open_results(path)) for path in sources.data(config, name)
        )
        module = drawing(config, name, results)
        figure = module.draw(results, *(companions if hasattr(module, "fits") else ()))
        for suffix in "png", "pdf":
            save(figure, config.layout.figure(name, suffix))
