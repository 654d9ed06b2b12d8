"""The table of claims."""

import csv
from collections.abc import Iterator
from importlib import import_module

import xarray as xr

from rsp_core.claims import sources
from rsp_core.claims.evidence import Untested
from rsp_core.claims.verdict import Claim
from rsp_core.files.escaping import ENCODING
from rsp_core.files.opening import open_results
from rsp_core.runtime.drafts import atomically
from rsp_core.sweep.config import Config

_COLUMNS = "claim", "paper", "ours", "error", "verdict", "relation", "data"


def write_claims(config: Config) -> None:
    with (
        atomically(config.layout.claims) as draft,
        draft.open("w", encoding=ENCODING, newline="") as file,
    ):
        table = csv.DictWriter(file, _COLUMNS)
        table.writeheader()
        for name in sources.names(config):
            path = config.layout.result(name)
            with open_results(path) as results:
                table.writerows({**row, "data": path.name} for row in _rows(name, results))


def read_claims(config: Config) -> list[dict[str, str]]:
    """None if the config has nothing to check, whatever another has left in the folder."""
    if not sources.names(config):
        return []
    with config.layout.claims.open(encoding=ENCODING, newline="") as file:
        return list(csv.DictReader(file))


def _rows(name: str, results: xr.Dataset) -> Iterator[dict[str, str]]:
    _, module = sources.CHECKS[name]
    try:
        yield from map(_row, getattr(import_module(f"{__package__}.{module}"), name)(results))
    except Untested as lack:
        yield {"claim": f"Claims about {name} that need {lack}", "verdict": "untested"}


def _row(claim: Claim) -> dict[str, str]:
    return {
        "claim": f"{claim.where}. {claim.quantity}",
        "paper": claim.paper,
        "ours": f"{claim.ours.value:.6g}",
        "error": f"{claim.ours.error:.2g}",
        "verdict": claim.verdict,
        "relation": claim.relation,
    }
