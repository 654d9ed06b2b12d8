"""Where work is stored, what it is called, and how it gets there whole."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.analysis.series import MEASURES_VERSION
from rsp_core.kernel.batch import RESULTS_VERSION
from rsp_core.model.grid import Grid

# Of results files and of the store. docs/files.md describes both.
FORMAT_VERSION = 1
VERSIONS = f"{FORMAT_VERSION} {RESULTS_VERSION} {MEASURES_VERSION}"
KEY_BYTES = 16


class Layout(NamedTuple):
    """The paths under a results folder."""

    folder: Path

    def result(self, sweep: str) -> Path:
        return self.folder / f"{sweep}.nc"

    def figure(self, sweep: str, suffix: str) -> Path:
        return self.folder / "figures" / f"{sweep}.{suffix}"

    @property
    def claims(self) -> Path:
        return self.folder / "claims.csv"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def report_stamp(self) -> Path:
        return self.stamp(".report")  # No sweep's name begins with a dot.

    def stored(self, kind: str, name: str) -> Path:
        return self.folder / ".store" / kind / name

    def stamp(self, sweep: str) -> Path:
        return self.stored("stamps", sweep)

    def shard(self, name: str) -> Path:
        return self.stored("shards", f"{name}.nc")


def digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=KEY_BYTES).digest()


def run_keys(grid: Grid, rows: NDArray[np.int64]) -> NDArray[np.bytes_]:
    """For each row, a hash of everything that its trajectory depends on, and of nothing else."""
    start = " ".join(weight.hex() for weight in grid.start)
    keys = {}
    for cohort, runs in grid.cohorts(rows):
        mix = ",".join(f"{memory}:{count}" for memory, count in cohort.counts if count)
        shared = (
            f"{RESULTS_VERSION} {mix or cohort.memory} {cohort.agents} {cohort.seed} {start} "
            f"{cohort.interval.hex()} {cohort.samples}"
        )
        for row, epsilon, game, selection in runs:
            rates = f" {selection.rho.hex()} {selection.kappa.hex()}" if mix else ""
            keys[row] = digest(f"{shared} {epsilon.hex()} {game.exact}{rates}".encode())
    return np.array([keys[row] for row in rows.tolist()], f"S{KEY_BYTES}")


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only once it is complete and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)
