"""Rock-scissors-paper with finite memory: simulation, theory, sweeps and analysis."""

# Lazy, like the names in `pennies`, so that a job never waits for a library that it does not call.
from rsp_core import pennies
lazy from rsp_core.analysis.compare_estimators import compare_estimators
lazy from rsp_core.analysis.estimate import estimate
lazy from rsp_core.analysis.measure import UnsettledWarning, measure
lazy from rsp_core.analysis.scaling import period_scaling
lazy from rsp_core.files.opening import open_results
lazy from rsp_core.model.game import Game
lazy from rsp_core.simulation.evolve import evolve
lazy from rsp_core.simulation.simulate import simulate
lazy from rsp_core.theory.closed_forms import closed_forms
lazy from rsp_core.theory.critical_share import critical_share
lazy from rsp_core.theory.domains import domains
lazy from rsp_core.theory.equations import ConvergenceError
lazy from rsp_core.theory.fluctuations import fluctuations
lazy from rsp_core.theory.hopf import hopf
lazy from rsp_core.theory.limit_cycle import limit_cycle
lazy from rsp_core.theory.mean_field import mean_field
lazy from rsp_core.theory.response import response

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
    "open_results",
    "pennies",
    "period_scaling",
    "response",
    "simulate",
]
