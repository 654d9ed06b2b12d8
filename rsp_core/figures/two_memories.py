"""What the figures of a long memory among a short one share."""

from collections.abc import Callable

import xarray as xr

from rsp_core.figures import grids, style


def varies_only(results: xr.Dataset, *dimensions: str) -> bool:
    """Whether this is a sweep of two memories along these dimensions, and no other."""
    return "critical_share" in results and grids.varied(results) == set(dimensions)


def mark_critical_share(line: Callable[..., object], results: xr.Dataset, scale: float = 1) -> None:
    if results.critical_share.notnull():
        share = results.critical_share.item()
        line(share * scale, **style.PAPER_LINE, label=f"predicted critical share, {share:.4f}")
