"""A selection as a long table, read a block of rows at a time."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.analysis.repeats import average
from rsp_core.analysis.slabs import slabs
from rsp_core.query import texts
from rsp_core.query.selection import Request, present, select, with_repeats
from rsp_core.runtime.progress import Report

# A printed row takes as much memory as so many numbers.
_NUMBERS_PER_ROW = 64


class Column(NamedTuple):
    """Each row's value is `values[places[row]]`, so a coordinate is formatted only once."""

    values: NDArray[Any]
    places: NDArray[np.intp]
    digits: int


type Block = dict[str, Column]


class Rows:
    """A row for each point of the grid: its coordinates, and then the variables or their means."""

    def __init__(self, results: xr.Dataset, request: Request, mean: str | None = None) -> None:
        self._variables, self._mean = request.variables, mean
        selected = select(results, request.conditions)
        self._results = with_repeats(selected, request.variables, mean) if mean else selected
        widest = sorted(request.variables, key=lambda name: -results[name].ndim)
        dimensions = (each for name in widest for each in results[name].dims if each != mean)
        self._sizes = {dimension: selected.sizes[dimension] for dimension in dimensions}
        labels = [
            *("time" if each == "sample" else str(each) for each in self._sizes),
            *(name for name in request.conditions if set(results[name].dims) <= {*self._sizes}),
        ]
        self._labels = [name for name in dict.fromkeys(labels) if name not in (*widest, mean)]
        self._digits = {
            name: texts.digits_for(results[name])
            for name in (*self._labels, *request.variables)
            if name not in results.data_vars
        }
        self.size = math.prod(self._sizes.values())
        # Of the values that have been read, by variable.
        self._read, self._missing = Counter[str](), Counter[str]()

    def blocks(self, report: Report = lambda _: None) -> Iterator[Block]:
        results = self._results
        # A dimension without a coordinate is numbered here, so that each slab does not start at 0.
        results = results.assign_coords({k: results[k] for k in self._labels if k in results.dims})
        for slab in slabs(list(self._sizes.values()), _NUMBERS_PER_ROW):
            spans = (slice(at, at + 1) if isinstance(at, int) else at for at in slab)
            part = results.isel(dict(zip(self._sizes, spans, strict=False)))
            sizes = {dimension: part.sizes[dimension] for dimension in self._sizes}
            kept = present(part, sizes)
            if kept.any():
                yield self._block(part, sizes, kept)
            report(kept.size)

    def _block(
        self, part: xr.Dataset, sizes: dict[Hashable, int], kept: NDArray[np.bool_]
    ) -> Block:
        def column(array: xr.DataArray, digits: int = texts.DIGITS) -> Column:
            places = xr.Variable(array.dims, np.arange(array.size).reshape(array.shape))
            places = places.set_dims(sizes)  # type: ignore[no-untyped-call]
            return Column(array.values.ravel(), places.values[kept], digits)

        block = {name: column(part[name], self._digits[name]) for name in self._labels}
        for name in self._variables:
            if self._mean in part[name].dims:
                mean, error, n = average(part[name], self._mean)
                repeats = part.sizes[self._mean]
                arrays = {"mean": mean, "se": error, "n": n, "nan": repeats - n}
                block |= {f"{name}_{key}": column(array) for key, array in arrays.items()}
                counted = block[f"{name}_nan"]
                missing = counted.values[counted.places]
            else:
                block[name] = own = column(part[name], self._digits.get(name, texts.DIGITS))
                repeats, missing = 1, (own.values != own.values)[own.places]
            self._read[name] += repeats * len(missing)
            self._missing[name] += int(missing.sum())
        return block

    def notices(self) -> list[str]:
        """How many of the values in the blocks so far were NaN."""
        return [
            f"{name} is NaN in {missing:,} of {self._read[name]:,} values"
            + (", which the means leave out." if self._mean in self._results[name].dims else ".")
            for name, missing in (+self._missing).items()
        ]
