"""What the claims are checked against. The Snakefile asks, so this imports nothing heavy."""

from pathlib import Path

from rsp_core.sweep.config import Config

# Each results file's key in the config, and the module with a function of the file's name.
CHECKS = {
    "figure_02": ("sweeps", "cycles"),
    "figure_03": ("sweeps", "cycles"),
    "figure_04": ("sweeps", "estimators"),
    "figure_05": ("estimators", "estimators"),
    "figure_06": ("estimators", "estimators"),
    "figure_07": ("sweeps", "selection"),
    "memory_advantage": ("sweeps", "selection"),
    "long_run_share": ("sweeps", "selection"),
    "figure_08": ("derivatives", "formulas"),
    "onset_paper_form": ("onsets", "formulas"),
    "figure_09": ("sweeps", "cycles"),
    "figure_10": ("sweeps", "cycles"),
    "period_scaling": ("sweeps", "cycles"),
}


def names(config: Config) -> list[str]:
    return [name for name, (kind, _) in CHECKS.items() if name in getattr(config, kind)]


def code() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*.py"))
