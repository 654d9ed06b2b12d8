"""Selecting part of a dataset by words such as `amplitude memory=80 epsilon=1e-3:1e-2`."""

import difflib
import math
import shlex
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.query import texts

# Only these are independent of each other, as a standard error assumes.
REPEATS = "seed", "player"
_MOST_LISTED = 8


class Request(NamedTuple):
    variables: list[str]
    conditions: dict[str, list[str]]  # The texts that were typed after each `name=`.


def read_request(results: xr.Dataset, words: Sequence[str]) -> Request:
    request = Request([], {})
    for word in words:
        name, equals, text = (part.strip() for part in word.partition("="))
        if not equals:
            require("variable", name, [*results.data_vars, *results.coords], results.data_vars)
            request.variables.extend({name} - {*request.variables})
        elif not name or not text:
            raise ValueError(f"{word!r} is incomplete; write name=value, without spaces")
        else:
            require("coordinate", name, results.coords)
            request.conditions.setdefault(name, []).append(text)
    if request.conditions and not request.variables:
        raise ValueError(f"name a variable too: {_names(results.data_vars)}")
    return request


def require(
    kind: str, name: str, known: Collection[Hashable], listed: Collection[Hashable] = ()
) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, list(map(str, known)), n=1)
        guess = f" Did you mean {close[0]}?" if close else ""
        raise ValueError(
            f"the file has no {kind} {name!r}.{guess} It has: {_names(listed or known)}"
        )


def with_repeats(results: xr.Dataset, variables: Sequence[str], over: str) -> xr.Dataset:
    """Check that a mean is possible. A single seed becomes a dimension of length 1."""
    if over not in REPEATS:
        raise ValueError(
            f"a mean is over {' or '.join(REPEATS)}, not {over!r}: its standard error needs "
            "independent values"
        )
    require("coordinate", over, results.coords)
    if over not in results.dims:
        lone = {name: results[name].expand_dims(over) for name in variables if name in results}
        results = results.drop_vars(over).assign(lone)
    averaged = [name for name in variables if over in results[name].dims]
    if not averaged:
        raise ValueError(f"there is no mean to take: {_names(variables)} cannot vary by {over}")
    for name in averaged:
        if results[name].dtype.kind not in "biuf" or name == over:
            raise ValueError(f"{name} is a label, so it has no mean")
    return results


def select(results: xr.Dataset, conditions: Mapping[str, Sequence[str]]) -> xr.Dataset:
    """Dimensions are kept, in the file's order.

    A coordinate along several of them, such as `epsilon` on a grid of `epsilon_m2`, picks points
    that fill no rectangle. It becomes NaN at the others, as `time` is after the end of a run.
    """
    digits = {name: texts.digits_for(results[name]) for name in conditions}
    for name in sorted(conditions, key=lambda name: results[name].ndim):
        found = [_matches(results, name, text, digits[name]) for text in conditions[name]]
        kept = xr.Variable(results[name].dims, np.logical_or.reduce(found))
        if kept.ndim > 1:
            results = results.assign_coords(
                {name: results[name].copy(data=np.where(kept, results[name], np.nan))}
            )
        for dimension in kept.dims:
            wanted = kept.any([other for other in kept.dims if other != dimension])
            results = results.isel({dimension: _indexer(np.flatnonzero(wanted))})
    return results


def present(results: xr.Dataset, dimensions: Collection[Hashable]) -> NDArray[np.bool_]:
    """Which points along these dimensions were both run and selected."""
    found = xr.Variable(tuple(dimensions), np.ones([results.sizes[d] for d in dimensions], bool))
    for coordinate in results.coords.values():
        if coordinate.ndim > 1 and set(coordinate.dims) <= set(dimensions):
            found = found & coordinate.variable.notnull()
    return np.asarray(found)


def _indexer(places: NDArray[np.intp]) -> slice | NDArray[np.intp]:
    """netCDF reads a slice at once, and a list one place at a time."""
    first, last = places[[0, -1]].tolist()
    return slice(first, last + 1) if last - first + 1 == len(places) else places


def _matches(results: xr.Dataset, name: str, text: str, digits: int) -> NDArray[np.bool_]:
    grid = results[name].values
    if grid.dtype.kind not in "iuf":
        if (found := texts.equal_labels(results, name, text)).any():
            return found
        labels = list(dict.fromkeys(map(texts.printed, grid.ravel().tolist())))
        raise _absent(name, text, difflib.get_close_matches(text, labels, _MOST_LISTED, cutoff=0))

    first, colon, second = text.partition(":")
    low = texts.number(name, first) if first.strip() else -math.inf
    high = texts.number(name, second) if second.strip() else math.inf if colon else low
    if low > high:
        raise ValueError(f"{name}={text} runs backwards; write a range as low:high")
    found = np.asarray((grid >= low) & (grid <= high))
    for end in {low, high} - {-math.inf, math.inf}:
        found |= texts.equal_numbers(grid, end, digits)
    if found.any():
        return found
    known = np.unique(grid[np.isfinite(grid)])
    nearest = [*known[known < low][-2:].tolist(), *known[known > high][:2].tolist()]
    raise _absent(name, text, [texts.printed(value, digits) for value in nearest])


def _absent(name: str, text: str, nearest: Sequence[str]) -> ValueError:
    listed = " ".join(f"{name}={shlex.quote(label)}" for label in nearest)
    return ValueError(f"{name}={text} is not on the grid. Nearest: {listed}")


def _names(names: Collection[Hashable]) -> str:
    return ", ".join(map(str, names))
