"""Writing results files: described, compressed, and in chunks that can be read one at a time."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import xarray as xr

from rsp_core.files.conventions import file_attributes, variable_attributes

_CHUNK_NUMBERS = 2**15


def write_results(results: xr.Dataset, path: Path, title: str) -> None:
    _write(results.assign_attrs(file_attributes(title)), path, "w")


def add_results(results: xr.Dataset, path: Path) -> None:
    """Add variables to a file that has their coordinates."""
    _write(results, path, "a")


def _write(results: xr.Dataset, path: Path, mode: Any) -> None:
    results = results.drop_encoding()
    for name, variable in results.variables.items():
        further = variable_attributes(name, variable.dtype, results.variables)
        variable.attrs = variable.attrs | further
        if variable.dtype.kind in "biuf":
            variable.encoding = _storage(variable.shape)
        if name in results.dims:  # CF allows such a coordinate no missing value.
            variable.encoding["_FillValue"] = None
    results.to_netcdf(path, mode, engine="netcdf4")


@contextmanager
def new_variable(
    path: Path, name: str, long_name: str, dimensions: Sequence[str], kind: type, labels: xr.Dataset
) -> Iterator[netCDF4.Variable[Any]]:
    """Yield a variable to fill in row order, in a file that holds `labels`."""
    with netCDF4.Dataset(path, "a") as file:
        variable = file.createVariable(
            name,
            np.dtype(kind).str,
            tuple(dimensions),
            fill_value=np.nan if np.dtype(kind).kind == "f" else False,
            **_storage([labels.sizes[dimension] for dimension in dimensions]),
        )
        variable.setncatts({"long_name": long_name, **variable_attributes(name, kind, ())})
        variable.coordinates = " ".join(
            str(key)
            for key, coordinate in labels.coords.items()
            if key not in labels.dims and set(coordinate.dims) <= set(dimensions)
        )
        yield variable


def _storage(shape: Sequence[int]) -> dict[str, Any]:
    """Deflate is the one filter that every netCDF-4 reader has, and it carries a checksum."""
    if not shape or 0 in shape:
        return {}
    return {"compression": "zlib", "complevel": 1, "shuffle": True, "chunksizes": _chunk(shape)}


def _chunk(shape: Sequence[int]) -> tuple[int, ...]:
    """A stretch in row order: part of a long run, or several short ones."""
    room, lengths = _CHUNK_NUMBERS, []
    for size in reversed(shape):
        pieces = math.ceil(size / room)
        lengths.append(math.ceil(size / pieces))
        room = room // size if pieces == 1 else 1
    return tuple(reversed(lengths))
