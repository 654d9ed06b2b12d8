"""People and models who play matching pennies (Oh and Loewenstein)."""

lazy from rsp_core.pennies.analysis import analyse
lazy from rsp_core.pennies.fitting import fit, log_likelihood
lazy from rsp_core.pennies.models import MODELS
lazy from rsp_core.pennies.reading import read
lazy from rsp_core.pennies.simulation import simulate
lazy from rsp_core.pennies.tables import comparison, summary
lazy from rsp_core.pennies.terminal import play, resume
lazy from rsp_core.report.pennies import write_analysis, write_fit

__all__ = [
    "MODELS",
    "analyse",
    "comparison",
    "fit",
    "log_likelihood",
    "play",
    "read",
    "resume",
    "simulate",
    "summary",
    "write_analysis",
    "write_fit",
]
