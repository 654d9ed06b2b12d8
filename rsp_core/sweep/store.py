"""Where work is stored and what it is called."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.analysis.series import MEASURES_VERSION
from rsp_core.files.versions import FORMAT_VERSION
from rsp_core.kernel.fingerprint import results_version
from rsp_core.model.grid import Grid

KEY_BYTES = 16
_KEYS_AT_ONCE = 2**16

type Keys = NDArray[np.bytes_]


class Layout(NamedTuple):
    """The paths under a results folder."""

    folder: Path

    def result(self, sweep: str) -> Path:
        return self.folder / f"{sweep}.nc"

    @property
    def figures(self) -> Path:
        return self.folder / "figures"

    def figure(self, sweep: str, suffix: str) -> Path:
        return self.figures / f"{sweep}.{suffix}"

    @property
    def claims(self) -> Path:
        return self.folder / "claims.csv"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def pennies(self) -> Path:
        return self.folder / "pennies"

    def pennies_stamp(self, job: str) -> Path:
        return self.stamp(f".pennies-{job}")

    @property
    def report_stamp(self) -> Path:
        return self.stamp(".report")  # No sweep's name begins with a dot.

    def stored(self, kind: str, name: str = "") -> Path:
        return self.folder / ".store" / kind / name

    def stamp(self, sweep: str) -> Path:
        return self.stored("stamps", sweep)

    def ready(self, sweep: str) -> Path:
        return self.stored("ready", sweep)

    @property
    def shards(self) -> Path:
        return self.stored("shards")

    @property
    def checkpoints(self) -> Path:
        return self.stored("checkpoints")

    @property
    def plans(self) -> Path:
        return self.stored("plans")


def versions() -> str:
    return f"{FORMAT_VERSION} {results_version()} {MEASURES_VERSION}"


def digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=KEY_BYTES).digest()


def run_keys(grid: Grid, rows: NDArray[np.int64]) -> Keys:
    """For each row, a hash of everything that its trajectory depends on, and of nothing else."""
    keys = np.empty(len(rows), f"S{KEY_BYTES}")
    for begin in range(0, len(rows), _KEYS_AT_ONCE):
        piece = slice(begin, begin + _KEYS_AT_ONCE)
        keys[piece] = _keys(grid, rows[piece])
    return keys


def _keys(grid: Grid, rows: NDArray[np.int64]) -> list[bytes]:
    start = " ".join(weight.hex() for weight in grid.start)
    keys = {}
    for cohort, runs in grid.cohorts(rows):
        mix = ",".join(f"{memory}:{count}" for memory, count in cohort.counts if count)
        shared = (
            f"{results_version()} {mix or cohort.memory} {cohort.agents} {cohort.seed} {start} "
            f"{cohort.interval.hex()} {cohort.samples}"
        )
        for row, epsilon, game, selection in runs:
            rates = f" {selection.rho.hex()} {selection.kappa.hex()}" if mix else ""
            keys[row] = digest(f"{shared} {epsilon.hex()} {game.exact}{rates}".encode())
    return [keys[row] for row in rows.tolist()]
