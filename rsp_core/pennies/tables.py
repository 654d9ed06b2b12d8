"""Results as tables, for spreadsheets and for the pages."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from rsp_core.pennies.datasets import with_conditions
from rsp_core.pennies.defaults import ALPHA
from rsp_core.pennies.models import MODELS
from rsp_core.pennies.statistics import COUNTS, STATISTICS, Statistic

CRITERIA = {"aic": 1, "bic": 1, "held_out": -1}  # The sign that makes less better.


def tested(results: xr.Dataset) -> list[Statistic]:
    return [each for each in STATISTICS if each.score and each.name in results]


def summary(results: xr.Dataset, *, conditions: bool = False) -> pd.DataFrame:
    """A row for each player in the results of `analyse`, or for each in each condition.

    A statistic with several lags or lengths is given where it is furthest from chance.
    """
    results = with_conditions(results)
    split = conditions and results.sizes["condition"] > 1
    results = results.isel(condition=slice(1, None) if split else slice(1))
    results = results.transpose("player", "condition", ...)
    counts = ["trials", "missed", *list(COUNTS)[1:]]
    table = results[counts].to_dataframe(["player", "condition"])[["simulated", *counts]]
    columns: dict[str, Any] = {}
    findings = np.full(len(table), "", object)
    for name, _, _, axis, *_ in tested(results):
        cells = results[name].to_numpy().reshape(len(table), -1, results.sizes["quantity"])
        z, corrected = np.nan_to_num(cells[..., 3]), np.nan_to_num(cells[..., 5], nan=2)
        best = np.lexsort((-abs(z), corrected))[:, 0]
        observed, chance, _, _, p, corrected = cells[np.arange(len(table)), best].T
        columns |= {name: observed, f"{name}_chance": chance, f"{name}_corrected_p": corrected}
        if axis:
            points = pd.Series(results[axis].to_numpy()[best], table.index, "Int64")
            columns[f"{name}_{axis}"] = points.mask(np.isnan(observed))
        else:
            columns[f"{name}_p"] = p
        findings[corrected <= ALPHA] += f"{name} "
    table = table.assign(findings=list(map(str.strip, findings)), **columns).reset_index()
    if not conditions:
        return table.drop(columns="condition")
    return table[table["trials"] + table["missed"] > 0].reset_index(drop=True)


def group(results: xr.Dataset) -> pd.DataFrame:
    """A row for each test of the group, in each condition."""
    results, rows = with_conditions(results), []
    for index, condition in enumerate(results["condition"].to_numpy()):
        for name, number, _, axis, *_ in tested(results):
            found = np.atleast_2d(results[f"group_{name}"].isel(condition=index))
            places = [f"{axis} {point}" for point in results[axis].to_numpy()] if axis else [""]
            rows += [(condition, number, name, at, *c) for at, c in zip(places, found, strict=True)]
    names = ["condition", "analysis", "statistic", "at", *results["quantity"].to_numpy().tolist()]
    return pd.DataFrame(rows, columns=names)


def estimates(fits: xr.Dataset) -> pd.DataFrame:
    """A row for each player, condition and model, with columns for each parameter."""
    fits, dims = with_conditions(fits), ["player", "condition", "model"]
    columns = {name: fits[name] for name in ("trials", "log_likelihood", *CRITERIA)}
    for name in fits["parameter"].to_numpy().tolist():
        one = fits.sel(parameter=name, drop=True)
        columns |= {name: one["estimate"], f"{name}_low": one["low"], f"{name}_high": one["high"]}
    columns["eta_n_correlation"] = fits["eta_n_correlation"]
    table = xr.Dataset(columns).to_dataframe(dims)[["simulated", *columns]].reset_index()
    return table[table["trials"] > 0].reset_index(drop=True)


def comparison(fits: xr.Dataset) -> pd.DataFrame:
    """From the results of `fit`: each model's totals, and the players for whom it is the best."""
    table = estimates(fits)
    for name, sign in CRITERIA.items():
        loss = sign * table[name]
        least = loss.groupby([table["player"], table["condition"]]).transform("min")
        table[f"best_by_{name}"] = (loss - least < 1e-6).astype(int)  # A tie counts for each.
    sums = ["log_likelihood", *CRITERIA, *(f"best_by_{name}" for name in CRITERIA)]
    groups = table.groupby(["condition", "model"], sort=False)
    totals = (
        groups[sums]
        .sum(min_count=1)
        .assign(players=groups.size(), eta_n_correlation=groups["eta_n_correlation"].median())
    )
    totals = totals.reset_index()
    totals.insert(2, "parameters", [len(MODELS[name].parameters) for name in totals["model"]])
    return totals
