"""What a figure is made from. The Snakefile asks, so this imports no plotting library."""

from pathlib import Path

from rsp_core.sweep.config import Config
from rsp_core.sweep.sections import Derivatives, Domains, Estimators, Onsets, Request, Sweep

_COMPANIONS = {"period_scaling": "onset_branches"}
_BY_KIND: dict[type[Request], str] = {
    Sweep: "first_look",
    Onsets: "onsets",
    Domains: "domains",
    Derivatives: "derivatives",
    Estimators: "estimators",
}
# A sweep with one of these names gets a figure of its own, if its dimensions suit it.
_BY_NAME = {
    "figure_02": "weights",
    "figure_03": "weights",
    "figure_04": "figure_04",
    "figure_07": "figure_07",
    "figure_09": "figure_09",
    "figure_10": "figure_10",
    "long_run_share": "long_run_share",
    "memory_advantage": "memory_advantage",
    "orbits": "orbits",
    "period_scaling": "period_scaling",
}


def data(config: Config, name: str) -> list[Path]:
    """The figure's own file, and then the onsets that extend its theory, if the config has them."""
    companion = _COMPANIONS.get(name) if name in config.sweeps else None
    names = [name, companion] if companion in config.onsets else [name]
    return [config.layout.result(str(each)) for each in names]


def modules(config: Config, name: str) -> list[str]:
    """The modules that might draw it, in order of preference."""
    own = [_BY_NAME[name]] if name in config.sweeps and name in _BY_NAME else []
    return [*own, _BY_KIND[type(config.requests[name])]]


def code(config: Config, name: str) -> list[Path]:
    """The source files after whose editing it is drawn again."""
    others = set(_BY_NAME.values()) - set(modules(config, name))
    return sorted(path for path in Path(__file__).parent.glob("*.py") if path.stem not in others)
