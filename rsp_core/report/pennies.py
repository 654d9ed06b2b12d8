"""The pages, tables and netCDF files of matching pennies."""

import base64
import io
import json
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from rsp_core import __version__
from rsp_core.figures import pennies as figures
from rsp_core.figures.style import SETTINGS
from rsp_core.pennies import defaults, tables
from rsp_core.pennies.datasets import with_conditions, write_netcdf
from rsp_core.pennies.models import MODELS
from rsp_core.pennies.spreadsheets import write_tables
from rsp_core.pennies.statistics import STATISTICS
from rsp_core.report.environment import environment
from rsp_core.runtime.drafts import atomically
from rsp_core.runtime.progress import progress

_MOST_ROWS = 500
_MOST_CURVES = 100
_MOST_POINTS = 500


def write_analysis(results: xr.Dataset, folder: str | os.PathLike[str]) -> Path:
    """Write the results of `analyse` as a page, as tables and as netCDF. Returns the page."""
    page, workbook, netcdf, *_ = (Path(folder, name) for name in defaults.ANALYSIS_FILES)
    players, group = tables.summary(results), tables.group(results)
    conditions = tables.summary(results, conditions=True)
    write_tables({"summary": players, "conditions": conditions, "group": group}, workbook)
    sections = _sections(results, figures.analysis_figures)
    for index, section in enumerate(sections):
        own = conditions[conditions["condition"] == section["name"]] if index else players
        tests = group[group["condition"] == section["name"]].dropna(subset="observed")
        strongest = tests.assign(size=-tests["z"].abs()).sort_values(["corrected_p", "size"])
        found = own["findings"].str.split().explode().value_counts()
        section |= {
            "tests": _records(strongest.drop_duplicates("statistic").sort_index()),
            "found": found.to_dict(),
            "players": _records(own),
            "totals": own.select_dtypes("int64").sum().to_dict(),
            "count": len(own),
        }
    long_names = {statistic.name: statistic.long_name for statistic in STATISTICS}
    _write("analysis", page, results, sections, long_names=long_names, curves=_curves(results))
    write_netcdf(results, netcdf)
    return page


def write_fit(fits: xr.Dataset, folder: str | os.PathLike[str]) -> Path:
    """Write the results of `fit` likewise."""
    page, workbook, netcdf, *_ = (Path(folder, name) for name in defaults.FIT_FILES)
    estimates, comparison = tables.estimates(fits), tables.comparison(fits)
    write_tables({"estimates": estimates, "comparison": comparison}, workbook)
    sections = _sections(fits, figures.fit_figures)
    for section in sections:
        own = estimates[estimates["condition"] == section["name"]]
        best = own.loc[own.groupby("player", sort=False)["bic"].idxmin()]
        totals = comparison[comparison["condition"] == section["name"]]
        section |= {"models": _records(totals), "players": _records(best), "count": len(best)}
    _write("fit", page, fits, sections, models=MODELS)
    write_netcdf(fits, netcdf)
    return page


def _sections(
    results: xr.Dataset, draw: Callable[[xr.Dataset], figures.Drawn]
) -> list[dict[str, Any]]:
    results, sections = with_conditions(results), []
    with mpl.rc_context(SETTINGS), progress("Drawing", results.sizes["condition"]) as report:
        for index, name in enumerate(results["condition"].to_numpy()):
            images, one = {}, results.isel(condition=index)
            for key, figure in draw(one) if one["trials"].any() else ():
                figure.savefig(image := io.BytesIO(), format="png", dpi=150)
                images[key] = base64.b64encode(image.getvalue()).decode()
            sections.append({"name": name, "images": images})
            report(1)
    return sections


def _records(table: pd.DataFrame) -> list[Any]:
    return table.head(_MOST_ROWS).to_dict("records")


def _curves(results: xr.Dataset) -> list[dict[str, Any]]:
    """Paths in a box of 1000 by 1000, for each player and boxcar length."""
    edges = np.searchsorted(results["owner"], np.arange(_MOST_CURVES + 1))
    curves = []
    for index, name in enumerate(results["player"].to_numpy()[:_MOST_CURVES]):
        own = slice(edges[index], edges[index + 1])
        policy = results["policy"].to_numpy()[own]
        curve = {"name": name, "trials": len(policy), "policy": list(map(_path, policy.T))}
        if "phase" in results:
            turns = list(map(_turns, results["phase"].to_numpy()[own].T))
            reaches = [max(1, math.ceil(np.nanmax(np.abs(each), initial=0))) for each in turns]
            paths = [_path(0.5 + t / (2 * reach)) for t, reach in zip(turns, reaches, strict=True)]
            curve["phase"] = list(zip(paths, reaches, strict=True))
        curves.append(curve)
    return curves


def _turns(phase: NDArray[np.float32]) -> NDArray[np.float64]:
    turns, known = np.full(len(phase), np.nan), np.isfinite(phase)
    turns[known] = np.unwrap(phase[known] / math.tau, period=1)
    return turns


def _path(heights: NDArray[np.floating]) -> str:
    parts, pen = [], "M"
    for index in range(0, len(heights), 1 + (len(heights) - 1) // _MOST_POINTS or 1):
        if math.isnan(heights[index]):
            pen = "M"
        else:
            parts.append(
                f"{pen}{1000 * (index + 1) // len(heights)},{1000 * (1 - heights[index]):.0f}"
            )
            pen = " "
    return "".join(parts)


def _number(value: float, digits: int = 3) -> str:
    return "" if math.isnan(value) else f"{round(value, digits) + 0:,.{digits}f}".replace("-", "−")


def _write(kind: str, page: Path, results: xr.Dataset, sections: object, **more: object) -> None:
    templates = environment()
    templates.filters["number"] = _number
    text = templates.get_template(f"pennies_{kind}.html").render(
        sections=sections,
        settings=results.attrs,
        players=results.sizes["player"],
        simulated=int(results["simulated"].sum()),
        choices=json.loads(results.attrs["choices"]),
        excluded=json.loads(results.attrs["excluded"]),
        lengths=results["length"].to_numpy().tolist() if "length" in results else [],
        alpha=defaults.ALPHA,
        version=__version__,
        **more,
    )
    with atomically(page) as draft:
        draft.write_text(text, encoding="utf-8")
