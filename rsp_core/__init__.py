"""Rock-scissors-paper with finite memory: simulation, sweeps and analysis."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rsp_core.analysis.measure import UnsettledWarning, measure
    from rsp_core.analysis.scaling import period_scaling
    from rsp_core.model.game import Game
    from rsp_core.simulation.simulate import simulate

__version__ = "0.1.0"
__all__ = ["Game", "UnsettledWarning", "measure", "period_scaling", "simulate"]

# Imported on first use, so that a workflow job does not wait for libraries that it never calls.
_MODULES = {
    "Game": "model.game",
    "UnsettledWarning": "analysis.measure",
    "measure": "analysis.measure",
    "period_scaling": "analysis.scaling",
    "simulate": "simulation.simulate",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'rsp_core' has no attribute {name!r}")
    return getattr(import_module(f"rsp_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
