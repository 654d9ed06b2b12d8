"""What a results file holds, and where it came from."""

import json
import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from rsp_core.model.values import plain
from rsp_core.query.texts import digits_for, printed

_MOST_VALUES = 8


def as_json(results: xr.Dataset) -> str:
    origin = {name: plain(value) for name, value in results.attrs.items()}
    if "config" in origin:
        origin["config"] = json.loads(origin["config"])
    description = {
        "sizes": dict(results.sizes),
        "grid": {
            name: values.values.tolist()
            for name, values in results.coords.items()
            if values.ndim < 2 and name != "time"
        },
        "variables": {
            name: {"dimensions": variable.dims, "long_name": variable.attrs.get("long_name")}
            for name, variable in results.items()
        },
        "origin": origin,
    }
    return json.dumps(description, ensure_ascii=False, indent=1)


def as_text(results: xr.Dataset) -> str:
    coordinates = {name: results[name] for name in sorted(results.coords, key=str)}
    order = dict.fromkeys(each for variable in results.values() for each in variable.dims)
    sections: dict[str, Sequence[Sequence[object]]] = {
        "Grid": [(name, f"{results.sizes[name]:,}", _values(results[name])) for name in order],
        "Fixed": [(name, _values(each)) for name, each in coordinates.items() if not each.ndim],
        "Derived": [
            (name, _along(each), _values(each))
            for name, each in coordinates.items()
            if each.ndim and name not in order
        ],
        "Variables": [
            (name, _along(each), printed(each.attrs.get("long_name", "")))
            for name, each in results.items()
        ],
        "Origin": [(name, printed(plain(value))) for name, value in results.attrs.items()],
    }
    parts = [f"{title}\n{_aligned(rows)}" for title, rows in sections.items() if rows]
    if "settled" in results:
        unsettled = np.count_nonzero(~results.settled.values)
        parts.append(f"Runs: {results.settled.size:,}, of which {unsettled:,} have not settled.")
    return "\n\n".join(parts)


def _along(variable: xr.DataArray) -> str:
    return f"({', '.join(map(str, variable.dims))})"


def _values(coordinate: xr.DataArray) -> str:
    """As they can be typed. Along several dimensions, the distinct values in order."""
    values = coordinate.values.ravel()
    values = np.unique(values[values == values]) if coordinate.ndim > 1 else values
    digits = digits_for(coordinate)

    def listed(some: Any) -> str:
        return " ".join(shlex.quote(printed(value, digits)) for value in some.tolist())

    if len(values) <= _MOST_VALUES:
        return listed(values)
    return f"{listed(values[:3])} … {listed(values[-2:])}"


def _aligned(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, map(str, row), widths, strict=True)) for row in rows)
    return "\n".join(f"  {line}".rstrip() for line in lines)
