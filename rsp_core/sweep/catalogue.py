"""Finding a sweep's runs in the store, whichever sweep they were computed for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.runtime.progress import progress
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import DamagedShardError, Form, read_contents, shard_name
from rsp_core.sweep.store import Keys, Layout


class Stored(NamedTuple):
    path: Path
    form: Form
    keys: Keys

    def serves(self, sweep: Sweep) -> bool:
        """The name proves that the runs were measured as this sweep would measure them."""
        enough = self.form.trajectories or not sweep.trajectories
        return enough and self.path.stem.endswith(shard_name(sweep, self.form, self.keys))


class Catalogue(NamedTuple):
    shards: list[Stored]
    damaged: list[Path]


def read_catalogue(layout: Layout, prefix: str = "") -> Catalogue:
    catalogue, paths = Catalogue([], []), sorted(layout.shards.glob(f"{prefix}*.nc"))
    with progress("Reading the store", len(paths)) as report:
        for path in paths:
            try:
                with suppress(FileNotFoundError):  # A job may be joining its parts.
                    catalogue.shards.append(Stored(path, *read_contents(path)))
            except DamagedShardError:
                catalogue.damaged.append(path)
            report(1)
    return catalogue


@dataclass(frozen=True)
class Sources:
    """Where each of some runs is: which of the shards holds it, or −1, and its place there."""

    shards: Sequence[Stored]
    which: NDArray[np.int64]
    places: NDArray[np.int64]

    @property
    def missing(self) -> NDArray[np.bool_]:
        return self.which < 0

    def __iter__(self) -> Iterator[tuple[Stored, NDArray[np.int64], NDArray[np.int64]]]:
        """Each shard that is used, the runs that it supplies, and their places, ascending."""
        order = np.lexsort((self.places, self.which))
        bounds = np.searchsorted(self.which[order], np.arange(len(self.shards) + 1))
        for shard, runs in zip(self.shards, np.split(order, bounds)[1:-1], strict=True):
            if len(runs):
                yield shard, runs, self.places[runs]


def locate(sweep: Sweep, keys: Keys, shards: Sequence[Stored]) -> Sources:
    wanted, runs = np.unique(keys, return_inverse=True)
    which, places = np.full(len(wanted), -1), np.zeros(len(wanted), np.int64)
    for number, shard in enumerate(shards):
        nearest = np.minimum(np.searchsorted(wanted, shard.keys), len(wanted) - 1)
        new = np.flatnonzero((wanted[nearest] == shard.keys) & (which[nearest] < 0))
        if len(new) and shard.serves(sweep):
            which[nearest[new]], places[nearest[new]] = number, new
    return Sources(shards, which[runs], places[runs])
