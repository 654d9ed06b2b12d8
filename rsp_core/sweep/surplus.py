"""What the store holds that no sweep needs, and removing it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.runtime.progress import progress
from rsp_core.sweep import store
from rsp_core.sweep.catalogue import Catalogue, Stored, locate
from rsp_core.sweep.checkpoints import Checkpoints
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import read_runs, write_runs


class Use(NamedTuple):
    """The places in a shard that are needed, and one sweep that needs some."""

    shard: Stored
    needed: NDArray[np.bool_]
    sweep: Sweep


class Surplus(NamedTuple):
    runs: int
    size: int  # In bytes.
    files: list[Path]  # Of no use at all: shards, damaged shards and checkpoints.
    mixed: list[Use]


def find_surplus(layout: store.Layout, sweeps: list[Sweep], catalogue: Catalogue) -> Surplus:
    uses: dict[Path, Use] = {}
    checkpoints = set(layout.checkpoints.glob("*.npz"))
    for sweep in sweeps:
        rows = sweep.grid.rows()
        keys = store.run_keys(sweep.grid, rows)
        sources = locate(sweep, keys, catalogue.shards)
        for shard, _, places in sources:
            unused = Use(shard, np.zeros(len(shard.keys), bool), sweep)
            uses.setdefault(shard.path, unused).needed[places] = True
        begun = Checkpoints(layout, sweep, rows[sources.missing], keys[sources.missing]).saved
        checkpoints -= {path for saved in begun.values() for _, path in saved}

    useless = [shard.path for shard in catalogue.shards if shard.path not in uses]
    files = [*useless, *catalogue.damaged, *sorted(checkpoints)]
    mixed = [use for use in uses.values() if not use.needed.all()]
    runs = sum(len(shard.keys) for shard in catalogue.shards)
    runs -= sum(int(use.needed.sum()) for use in uses.values())
    size = sum(_sizes(files)) + sum(
        size * (1 - use.needed.mean()) for use in mixed for size in _sizes([use.shard.path])
    )
    return Surplus(runs, int(size), files, mixed)


def _sizes(paths: list[Path]) -> Iterator[int]:
    """Of those that a running workflow has not removed meanwhile."""
    return (path.stat().st_size for path in paths if path.exists())


def remove_surplus(surplus: Surplus) -> None:
    """A shard that is partly needed goes only once its needed runs are in a new one."""
    for path in surplus.files:
        path.unlink(missing_ok=True)
    with progress("Pruning", len(surplus.mixed)) as report:
        for (path, form, _), needed, sweep in surplus.mixed:
            kept = read_runs(path, np.flatnonzero(needed), form.trajectories)
            write_runs(path.parent, sweep, form, (runs for _, runs in kept))
            path.unlink()
            report(1)
