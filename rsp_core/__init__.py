"""Rock-scissors-paper with finite memory: simulation, theory, sweeps and analysis."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rsp_core.analysis.compare_estimators import compare_estimators
    from rsp_core.analysis.estimate import estimate
    from rsp_core.analysis.measure import UnsettledWarning, measure
    from rsp_core.analysis.scaling import period_scaling
    from rsp_core.model.game import Game
    from rsp_core.simulation.evolve import evolve
    from rsp_core.simulation.simulate import simulate
    from rsp_core.theory.closed_forms import closed_forms
    from rsp_core.theory.critical_share import critical_share
    from rsp_core.theory.domains import domains
    from rsp_core.theory.equations import ConvergenceError
    from rsp_core.theory.fluctuations import fluctuations
    from rsp_core.theory.hopf import hopf
    from rsp_core.theory.limit_cycle import limit_cycle
    from rsp_core.theory.mean_field import mean_field
    from rsp_core.theory.response import response

__version__ = "0.1.0"
__all__ = [
    "ConvergenceError",
    "Game",
    "UnsettledWarning",
    "closed_forms",
    "compare_estimators",
    "critical_share",
    "domains",
    "estimate",
    "evolve",
    "fluctuations",
    "hopf",
    "limit_cycle",
    "mean_field",
    "measure",
    "period_scaling",
    "response",
    "simulate",
]

# Imported on first use, so that a workflow job does not wait for libraries that it never calls.
_MODULES = {
    "ConvergenceError": "theory.equations",
    "Game": "model.game",
    "UnsettledWarning": "analysis.measure",
    "closed_forms": "theory.closed_forms",
    "compare_estimators": "analysis.compare_estimators",
    "critical_share": "theory.critical_share",
    "domains": "theory.domains",
    "estimate": "analysis.estimate",
    "evolve": "simulation.evolve",
    "fluctuations": "theory.fluctuations",
    "hopf": "theory.hopf",
    "limit_cycle": "theory.limit_cycle",
    "mean_field": "theory.mean_field",
    "measure": "analysis.measure",
    "period_scaling": "analysis.scaling",
    "response": "theory.response",
    "simulate": "simulation.simulate",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'rsp_core' has no attribute {name!r}")
    return getattr(import_module(f"rsp_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
