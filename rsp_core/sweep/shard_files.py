"""The files that hold stored runs. docs/files.md describes them."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import netCDF4
import numpy as np
from numpy.typing import NDArray

from rsp_core.files.versions import FORMAT_VERSION
from rsp_core.model.arrays import Floats
from rsp_core.model.game import MOVES
from rsp_core.model.values import not_negative
from rsp_core.runtime.drafts import drafting, publish
from rsp_core.sweep import store
from rsp_core.sweep.sections import Sweep

_SLAB_NUMBERS = 2**21
_CHUNK_RUNS, _CHUNK_NUMBERS = 2**10, 2**14


class DamagedShardError(ValueError):
    """The file's content is at fault, and not the access to it."""


class Form(NamedTuple):
    """What shapes a shard, and may differ between sweeps that use it."""

    trajectories: bool
    memories: list[int]  # Under selection, those that have a column.
    slots: int  # For each followed agent's remembered moves.

    @classmethod
    def of(cls, sweep: Sweep) -> Self:
        grid = sweep.grid
        memories = grid.memories if grid.evolving else []
        return cls(sweep.trajectories, memories, grid.memories[-1] if grid.followed else 0)


class Runs(NamedTuple):
    columns: dict[str, NDArray[Any]]  # The key, number of samples and measures, by run.
    trajectories: dict[str, list[Floats]]  # For each run, by (sample, column).


def shard_name(sweep: Sweep, form: Form, keys: store.Keys) -> str:
    """A hash of everything that the shard's values depend on."""
    grid = sweep.grid
    discard = None if sweep.discard is None else not_negative("discard", sweep.discard).hex()
    settings = f"{store.versions()} {discard} {sweep.move} {form.trajectories}"
    settings += f" {form.memories}" if grid.evolving else ""
    settings += f" following {grid.followed} {form.slots}" if grid.followed else ""
    return store.digest(settings.encode() + np.sort(keys).tobytes()).hex()


def write_runs(
    folder: Path, sweep: Sweep, form: Form, groups: Iterable[Runs], whole: str | None = None
) -> None:
    """Store the runs in one file. If they are only part of the shard `whole`, its name says so."""
    groups = iter(groups)
    if not (first := next(groups, None)):
        return
    with drafting(folder / "shard") as draft:
        with netCDF4.Dataset(draft, "w") as file:
            _define(file, form, first)
            for runs in chain([first], groups):
                _append(file, runs)
            name = shard_name(sweep, form, _keys(file))
        publish(draft, folder / f"{name if whole in (name, None) else f'{whole}-{name}'}.nc")


def _define(file: netCDF4.Dataset, form: Form, runs: Runs) -> None:
    """Trajectories lie end to end, in the order of the runs."""

    def create(name: str, kind: str, length: int, first: str, **others: int) -> None:
        for dimension, size in {first: None, **others}.items():
            if dimension not in file.dimensions:
                file.createDimension(dimension, size)
        chunks = length, *others.values()
        variable = file.createVariable(
            name, kind, (first, *others), chunksizes=chunks, fletcher32=True
        )
        variable.set_var_chunk_cache(2**20)

    file.set_fill_off()
    file.format_version = FORMAT_VERSION
    by_memory = {"memory": len(form.memories)}
    if form.memories:
        file.createDimension("memory", len(form.memories))
        file.createVariable("memory", "i8", ("memory",))[:] = form.memories
    length = min(_CHUNK_RUNS, max(64, len(runs.columns["key"])))
    for name, column in runs.columns.items():
        kind = "i1" if column.dtype == bool else column.dtype.str
        further = {"byte": store.KEY_BYTES} if name == "key" else by_memory
        create(name, kind, length, "run", **(further if column.ndim == 2 else {}))
    for name, arrays in runs.trajectories.items():
        width = arrays[0].shape[1]
        along = "move" if name == "weight" else "memory" if form.memories else f"{name}_column"
        create(name, "f8", max(1, _CHUNK_NUMBERS // width), "sample", **{along: width})


def _append(file: netCDF4.Dataset, runs: Runs) -> None:
    ends = {name: len(dimension) for name, dimension in file.dimensions.items()}
    for name, column in runs.columns.items():
        file[name][ends["run"] : ends["run"] + len(column)] = column
    for name, arrays in runs.trajectories.items():
        samples = np.concatenate(arrays) if len(arrays) > 1 else arrays[0]
        file[name][ends["sample"] : ends["sample"] + len(samples)] = samples


def _keys(file: netCDF4.Dataset) -> store.Keys:
    file.set_auto_mask(False)
    return np.asarray(file["key"][:]).view(f"S{store.KEY_BYTES}").ravel()


def read_contents(path: Path) -> tuple[Form, store.Keys]:
    try:
        with netCDF4.Dataset(path) as file:
            keys, slots = _keys(file), 0
            memories = file["memory"][:].tolist() if "memory" in file.variables else []
            if "strategy" in file.variables:
                slots = file["remembered_move"].shape[1] * len(MOVES) // file["strategy"].shape[1]
            return Form("weight" in file.variables, memories, slots), keys
    except (OSError, RuntimeError, IndexError) as error:
        if (getattr(error, "errno", None) or 0) > 0:  # The system's. netCDF's own are negative.
            raise
        raise DamagedShardError(f"{path} is damaged") from None


def read_runs(
    path: Path, places: NDArray[np.int64], trajectories: bool
) -> Iterator[tuple[slice, Runs]]:
    """The runs at these ascending places, a stretch of them at a time.

    A file that fails its checksums is removed, so that the next plan lacks its runs.
    """
    try:
        with netCDF4.Dataset(path) as file:
            file.set_auto_mask(False)
            yield from _stretches(file, places, trajectories)
    except RuntimeError:
        path.unlink()
        raise DamagedShardError(
            f"{path} was damaged, and is removed; run the same command again to replace its runs"
        ) from None


def _stretches(
    file: netCDF4.Dataset, places: NDArray[np.int64], trajectories: bool
) -> Iterator[tuple[slice, Runs]]:
    along = {name: variable.dimensions[0] for name, variable in file.variables.items()}
    columns = {name: file[name][:][places] for name in along if along[name] == "run"}
    names = [name for name in along if trajectories and along[name] == "sample"]
    ends = np.cumsum(file["samples"][:])[places]
    begins = ends - columns["samples"]
    slabs = begins * sum(file[name].shape[1] for name in names) // _SLAB_NUMBERS
    for first, last in pairwise([*np.flatnonzero(np.diff(slabs, prepend=-1)), len(places)]):
        part, offset, arrays = slice(first, last), begins[first], {}
        for name in names:
            data = file[name][offset : ends[last - 1]]
            spans = zip(begins[part] - offset, ends[part] - offset, strict=True)
            arrays[name] = [data[begin:end] for begin, end in spans]
        yield part, Runs({name: column[part] for name, column in columns.items()}, arrays)
