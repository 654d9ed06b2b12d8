"""Saving runs part of the way through.

Each run has a file of its own, so it can resume in any lane, shard or job, on any processor.
"""

import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rsp_core.kernel.batch import Playing, Position
from rsp_core.kernel.builds import LOOP_SOURCES, source_digest
from rsp_core.model.grid import Trajectories
from rsp_core.runtime.drafts import atomically
from rsp_core.sweep import store
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import Form, shard_name

START: Position = 0, 0


class Checkpoint(NamedTuple):
    position: Position
    path: Path


class Checkpoints:
    """Those of some rows of a sweep. A file's name says whose it is, and how far it has come."""

    def __init__(
        self, layout: store.Layout, sweep: Sweep, rows: NDArray[np.int64], keys: store.Keys
    ) -> None:
        self._folder, self._rows, self._keys = layout.checkpoints, rows, keys
        # A state is raw memory, so it suits only the source that laid it out. Sweeps that measure
        # a run differently may play it at the same time, and must not remove each other's files.
        settings = shard_name(sweep, Form.of(sweep)._replace(trajectories=False), keys[:0])
        self._form = store.digest(f"{source_digest(LOOP_SOURCES)} {settings}".encode()).hex()[:8]
        self.saved: defaultdict[int, list[Checkpoint]] = defaultdict(list)
        found = defaultdict(list)
        for path in self._folder.glob(f"*-{self._form}-*-*.npz"):
            key, _, sampled, played = path.stem.split("-")
            found[key].append(Checkpoint((int(sampled), int(played)), path))
        known = np.array([bytes.fromhex(key) for key in found], keys.dtype)
        for row in rows[np.isin(keys, known)].tolist():
            self.saved[row] = sorted(found[self._key(row)])

    def _key(self, row: int) -> str:
        return self._keys[self._rows == row].tobytes().hex()

    def by_position(self) -> Iterator[tuple[Position, NDArray[np.int64]]]:
        """The rows, grouped by where they can go on from."""
        groups = defaultdict(list)
        for row, checkpoints in self.saved.items():
            latest = (position for position, path in reversed(checkpoints) if _is_whole(path))
            groups[next(latest, START)].append(row)
        groups.pop(START, None)
        begun = [row for rows in groups.values() for row in rows]
        yield from ((position, np.array(rows)) for position, rows in groups.items())
        yield START, self._rows[~np.isin(self._rows, begun)]

    def load(
        self, rows: list[int], position: Position, playing: Playing, outputs: Trajectories
    ) -> None:
        for lane, row in enumerate(rows):
            with np.load(self._path(row, position)) as file:
                for name, array in _arrays(playing, outputs, lane, position).items():
                    array[...] = file[name]
        playing.resume(position)

    def save(self, rows: list[int], playing: Playing, outputs: Trajectories) -> None:
        if (position := playing.position) == START:
            return
        paths = [self._path(row, position) for row in rows]
        for lane, path in enumerate(paths):
            with atomically(path) as draft:
                np.savez(draft, allow_pickle=False, **_arrays(playing, outputs, lane, position))
        self.remove(rows, but=paths)
        for row, path in zip(rows, paths, strict=True):
            self.saved[row] = [Checkpoint(position, path)]

    def remove(self, rows: Iterable[int], but: Iterable[Path] = ()) -> None:
        paths = {path for row in rows for _, path in self.saved.pop(row, [])}
        for path in paths.difference(but):
            path.unlink(missing_ok=True)

    def _path(self, row: int, position: Position) -> Path:
        return self._folder / f"{self._key(row)}-{self._form}-{position[0]}-{position[1]}.npz"


def _arrays(
    playing: Playing, outputs: Trajectories, lane: int, position: Position
) -> dict[str, NDArray[np.generic]]:
    samples = {name: array[lane, : position[0]] for name, array in outputs.items()}
    return {**playing.state(lane), **samples}


def _is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as file:
            if file.testzip() is None:
                return True
    except zipfile.BadZipFile, EOFError, NotImplementedError, FileNotFoundError:
        pass
    print(f"{path} is damaged, so its run starts again", file=sys.stderr)
    return False
