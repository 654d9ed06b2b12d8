"""How values are printed, and which of them a typed text stands for."""

import math
import unicodedata
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from rsp_core.files.escaping import unescape
from rsp_core.model import values
from rsp_core.model.game import as_game
from rsp_core.model.population import as_population

DIGITS = 6
_ALL_DIGITS = 17
# Derived values, such as 1/20² and 16/80², can differ by rounding alone.
_ROUNDING = 1e-14


def printed(value: object, digits: int = DIGITS) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if math.isnan(value):
            return "NaN"
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.{digits}g}"
    text = str(value)
    return text if text.isprintable() else repr(text)


def digits_for(coordinate: xr.DataArray) -> int:
    """Enough to tell any two of its values apart."""
    if coordinate.dtype.kind != "f":
        return DIGITS
    known = np.unique(coordinate.values[np.isfinite(coordinate.values)])
    gaps = np.diff(known) / np.maximum(abs(known[1:]), abs(known[:-1]))
    gaps = gaps if coordinate.name in coordinate.dims else gaps[gaps > _ROUNDING]
    needed = 2 + math.floor(-math.log10(gaps.min(initial=1)))
    return min(_ALL_DIGITS, max(DIGITS, needed))


def number(name: Hashable, text: str) -> float:
    """An integer stays one, since a seed can have more digits than a float."""
    with suppress(ValueError):
        return int(text)
    several = f" (for several, repeat the name: {name}=… {name}=…)" if "," in text else ""
    return values.number(str(name), text, f"a number or low:high{several}", math.isfinite)


def equal_numbers(grid: NDArray[Any], typed: float, digits: int) -> NDArray[np.bool_]:
    """Where `typed` is the value, or the value as printed with at least so many digits."""
    found = np.asarray(grid == typed)
    if grid.dtype.kind == "f":
        found |= np.isclose(grid, typed, rtol=min(_ROUNDING, 10.0**-digits), atol=0)
        near = np.isclose(grid, typed, rtol=10.0 ** (1 - digits), atol=0)
        for value in np.unique(grid[near]).tolist():
            if any(float(printed(value, each)) == typed for each in range(digits, _ALL_DIGITS)):
                found |= grid == value
    return found


def equal_labels(results: xr.Dataset, name: Hashable, text: str) -> NDArray[np.bool_]:
    """Where `text` is the label. A game or a mix can also be spelt as in a config."""
    grid = results[name].values
    labels = np.reshape([_plain(printed(label)) for label in grid.ravel().tolist()], grid.shape)
    for spelling in text, unescape(text):
        if (found := np.asarray(labels == _plain(spelling))).any():
            return found
    with suppress(ValueError, TypeError):
        if name == "game" and "matrix" in results.coords:
            return np.asarray(results.matrix.values == as_game("game", unescape(text)).exact)
        if name == "mix":
            return np.asarray(labels == as_population("mix", text).label)
    return found


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text)
