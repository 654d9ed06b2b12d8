"""What the report is made from. The Snakefile asks, so this imports nothing heavy."""

from pathlib import Path

from rsp_core.claims import sources as claims
from rsp_core.sweep.config import Config
from rsp_core.sweep.pennies import OUTPUTS


def data(config: Config) -> list[Path]:
    layout, names = config.layout, config.requests
    figures = [layout.figure(name, "png") for name in names]
    return [
        *map(layout.result, names),
        *figures,
        *([layout.claims] if claims.names(config) else []),
        *(layout.pennies / files[0] for files in OUTPUTS.values() if config.pennies),
    ]


def code() -> list[Path]:
    folder = Path(__file__).parent
    return sorted([*folder.glob("*.py"), *folder.glob("templates/*")])
