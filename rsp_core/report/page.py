"""Filling in the page."""

import base64
import json
import math
import platform
from collections import Counter
from importlib.metadata import version
from typing import Any

import xarray as xr

from rsp_core import __version__
from rsp_core.claims.table import read_claims
from rsp_core.claims.verdict import RULE
from rsp_core.figures import style, triangle
from rsp_core.figures.draw import drawing
from rsp_core.files.opening import open_results
from rsp_core.report.environment import environment
from rsp_core.report.explorer import explorable
from rsp_core.runtime.drafts import atomically
from rsp_core.sweep.config import Config

_LIBRARIES = "numpy", "scipy", "xarray", "netCDF4", "matplotlib", "snakemake"


def write_report(config: Config) -> None:
    entries, sweeps = [], []
    # The paper's figures come first, and the rest as in the config.
    for name in sorted(config.requests, key=lambda n: n if n.startswith("figure_") else "~"):
        with open_results(config.layout.result(name)) as results:
            entries.append(_entry(config, name, results))
            sweeps += [explorable(name, results)] if name in config.sweeps else []
    sweeps.sort(key=lambda sweep: (not sweep["trajectories"], -sweep["rates"]))

    claims = read_claims(config)
    templates = environment()
    templates.filters["with_error"] = with_error
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    page = templates.get_template("report.html").render(
        pennies=config.pennies,
        digest=config.digest(),
        entries=entries,
        claims=claims,
        verdicts=Counter(claim["verdict"] for claim in claims),
        rule=RULE,
        explorer={
            "sweeps": sweeps,
            "moves": list(style.MOVE_COLOURS.items()),
            "corners": triangle.CORNERS.tolist(),
            "colour": style.COLOURS[0],
        },
        versions={
            "rsp_core": __version__,
            "Python": platform.python_version(),
            **{library: version(library) for library in _LIBRARIES},
        },
    )
    with atomically(config.layout.report) as draft:
        draft.write_text(page, encoding="utf-8")


def with_error(value: str, error: str) -> str:
    """A value down to its error's second digit, or to five digits if it is exact."""
    if not value:
        return ""
    if not float(error) > 0:
        return f"{float(value):.5g}"
    decimals = max(0, 1 - math.floor(math.log10(float(error))))
    return f"{float(value):.{decimals}f} ± {float(error):.{decimals}f}"


def _entry(config: Config, name: str, results: xr.Dataset) -> dict[str, Any]:
    return {
        "name": name,
        "image": base64.b64encode(config.layout.figure(name, "png").read_bytes()).decode(),
        "caption": drawing(config, name, results).CAPTION,
        "parameters": {
            key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for key, value in json.loads(results.config).items()
        },
        "variables": list(results.data_vars),
        "bytes": config.layout.result(name).stat().st_size,
        "version": results.rsp_core_version,
    }
