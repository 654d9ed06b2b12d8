"""A first look at any sweep: amplitude and period along its longest dimension, and one run."""

import math

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsp_core.figures import captions, curves, grids, style, trajectories

CAPTION = """A first look: the measures along the sweep's longest dimension, and one run if
trajectories are kept."""
_MOST_POINTS = 500
_MOST_SAMPLES = 1000


def draw(results: xr.Dataset) -> Figure:
    """With a population, also the long-run share of its longest memory, and head counts."""
    measures = [name for name in ("amplitude", "period", "long_run_share") if name in results]
    kept = [name for name in ("weight", "headcount") if name in results]
    figure = style.new_figure(7 + 1.5 * len(measures), 4.4 + 2.6 * len(kept))
    layout = [measures, *([name] * len(measures) for name in kept)]
    panels = figure.subplot_mosaic(layout)  # type: ignore[arg-type]

    sizes = {str(name): size for name, size in results.amplitude.sizes.items() if size > 1}
    along = curves.longest(results.amplitude)
    shown = results.drop_dims(["time", "sample"], errors="ignore")
    if "long_run_share" in measures:
        shown = shown.isel(memory=-1)
        named = f"long-run share of {captions.describe(shown, 'memory')}"
        shown["long_run_share"] = shown.long_run_share.assign_attrs(long_name=named)
    if (stride := math.ceil(sizes.get(along, 1) / _MOST_POINTS)) > 1:
        shown = shown if grids.is_label(shown[along]) else shown.sortby(along)
        shown = shown.isel({along: slice(None, None, stride)})
        figure.suptitle(f"One point in {stride:,} is shown", fontsize="medium")

    handles, *_ = (curves.draw(panels[m], shown, m, along, style.COLOURS) for m in measures)
    if handles:
        lines = math.prod(shown.sizes[name] for name in curves.others(shown.amplitude, along))
        panels["amplitude"].legend(
            handles=handles, title=captions.overflow(lines), fontsize="x-small"
        )
    last = results.isel(dict.fromkeys(results.amplitude.dims, -1))
    if "weight" in results:
        _draw_run(panels["weight"], last, sizes)
    if "headcount" in results:
        _draw_headcounts(panels["headcount"], last)
    captions.caption(figure, results, averaged=along != "seed")
    return figure


def _draw_run(axes: Axes, run: xr.Dataset, varied: dict[str, int]) -> None:
    end = int(run.time.count())
    weight = run.weight.isel({run.time.dims[0]: slice(max(0, end - _MOST_SAMPLES), end)})
    trajectories.draw(axes, weight)
    parameters = [captions.describe(run, name) for name in varied]
    title = "The end of the last run" if end > _MOST_SAMPLES else "The last run"
    axes.set_title(";  ".join([title, *parameters]), fontsize="medium", loc="left")
    axes.legend(ncols=3, loc="upper right", fontsize="small")
    axes.margins(y=0.2)


def _draw_headcounts(axes: Axes, run: xr.Dataset) -> None:
    run = run.isel(memory=run.population.values > 0)
    commonest = np.sort(np.argsort(-run.long_run_share.values)[: len(style.COLOURS)])
    trajectories.draw(axes, run.headcount.isel(memory=commonest))
    memories = run.sizes["memory"]
    title = f"The {len(commonest)} commonest of {memories:,}" if memories > len(commonest) else None
    axes.set_title("The whole of that run", fontsize="medium", loc="left")
    axes.legend(title=title, loc="center left", bbox_to_anchor=(1, 0.5), fontsize="small")
