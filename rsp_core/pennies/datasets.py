"""What the results of `analyse` and `fit` have in common."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from rsp_core import __version__
from rsp_core.files.versions import PENNIES_FORMAT_VERSION
from rsp_core.files.writing import write_results
from rsp_core.pennies.sequences import Sequences
from rsp_core.runtime.drafts import atomically


def finish(
    results: xr.Dataset, table: pd.DataFrame, data: Sequences, **settings: int
) -> xr.Dataset:
    """Name the players, and record where the results came from."""
    conditions = results["condition"].to_numpy().astype(object)
    results = results.assign_coords(
        player=("player", np.array(data.players, object), {"long_name": "player"}),
        condition=("condition", conditions, {"long_name": "condition"}),
        simulated=("player", data.simulated, {"long_name": "whether the player is a model"}),
    )
    results.attrs = {
        "format_version": PENNIES_FORMAT_VERSION,
        "rsp_core_version": __version__,
        **{
            key: json.dumps(table.attrs[key], ensure_ascii=False) for key in ("choices", "excluded")
        },
        **settings,
    }
    return results if data.conditions else results.squeeze("condition")


def with_conditions(results: xr.Dataset) -> xr.Dataset:
    """With `condition` as a dimension, even if there is one, and without the curves over trials."""
    results = results.drop_dims("played", errors="ignore")
    return results if "condition" in results.dims else results.expand_dims("condition")


def write_netcdf(results: xr.Dataset, path: Path) -> None:
    with atomically(path) as draft:
        write_results(results, draft, f"{path.stem} of matching pennies")
