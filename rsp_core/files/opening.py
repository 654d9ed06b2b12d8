"""Opening a results file, if this version can be trusted to read it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any

lazy import xarray as xr

from rsp_core import __version__
from rsp_core.files.versions import FORMAT_VERSION, PENNIES_FORMAT_VERSION


def open_results(path: str | os.PathLike[str]) -> xr.Dataset:
    """Open a results file, and read its values only when they are used.

    Unlike `xarray.open_dataset`, it raises ValueError for a file that rsp_core did not make, or
    that has a newer format than this version knows.
    """
    file = Path(path).expanduser()
    file.open("rb").close()  # netCDF blames the format for much that the system can explain.
    try:
        with reading(path):
            results = xr.open_dataset(file, engine="netcdf4", decode_times=False)
    except OSError as error:
        raise ValueError(
            f"{path} is not a netCDF file, or is damaged or incomplete ({error.strerror})"
        ) from None
    try:
        check_origin(path, results.attrs)
    except ValueError:
        results.close()
        raise
    return results


@contextmanager
def reading(path: object) -> Iterator[None]:
    """Damage within a file shows only when that part is read, and as either of these errors."""
    try:
        yield
    except (RuntimeError, AttributeError) as error:
        if not str(error).startswith("NetCDF"):
            raise
        raise ValueError(f"{path} is damaged ({error})") from None


def check_origin(path: object, attributes: Mapping[Any, Any]) -> None:
    """The result of a Python call, saved by its user, has a version but no `format_version`."""
    found = attributes.get("format_version", 1)
    if "rsp_core_version" not in attributes or not isinstance(found, Integral):
        raise ValueError(f"{path} is a netCDF file, but not one of rsp_core's results files")
    known = PENNIES_FORMAT_VERSION if "choices" in attributes else FORMAT_VERSION
    if int(found) > known:
        raise ValueError(
            f"{path} has format_version {found}, from rsp_core {attributes['rsp_core_version']}. "
            f"This is rsp_core {__version__}, which reads up to {known}; upgrade it"
        )
