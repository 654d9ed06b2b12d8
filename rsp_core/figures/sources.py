"""Which results files a figure reads. The Snakefile asks, so this imports no plotting library."""

from pathlib import Path

from rsp_core.sweep.config import Config

_COMPANIONS = {"period_scaling": "onset_branches"}


def sources(config: Config, name: str) -> list[Path]:
    """The figure's own file, and then the onsets that extend its theory, if the config has them."""
    companion = _COMPANIONS.get(name) if name in config.sweeps else None
    names = [name, companion] if companion in config.onsets else [name]
    return [config.layout.result(str(each)) for each in names]
