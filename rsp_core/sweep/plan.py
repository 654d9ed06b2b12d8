"""What one start of the workflow has to do, frozen so that its jobs all agree."""

import shutil
import uuid
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PrivateAttr

from rsp_core.kernel.builds import BUILDS
from rsp_core.kernel.loader import usable_builds
from rsp_core.runtime.drafts import atomically, discard_drafts
from rsp_core.sweep import costs, needs, store
from rsp_core.sweep.catalogue import Stored
from rsp_core.sweep.config import Config
from rsp_core.sweep.division import cut, find_lacks
from rsp_core.sweep.shard_files import Form, shard_name
from rsp_core.sweep.workers import Workers


class Shard(NamedTuple):
    """Runs that one process computes into one file: a stretch of the plan's rows."""

    name: str
    sweep: str
    job: int
    begin: int
    end: int
    seconds: float


class Needs(NamedTuple):
    """Estimates for one sweep."""

    stored: int  # Runs.
    working_bytes: int  # In a simulating process, beyond Python's own.
    merge_bytes: int
    merge_seconds: float


class Plan(BaseModel):
    """Everything that jobs need. They read this and never the config, which may be edited."""

    name: str
    config: Config
    workers: Workers
    shards: dict[str, list[Shard]]  # For every results file, those that it waits for.
    needs: dict[str, Needs]
    # ε_c for sweeps with epsilon_ratio. Another machine could round it to other runs.
    critical: dict[str, list[float]]
    _rows: NDArray[np.int64] = PrivateAttr()

    @property
    def layout(self) -> store.Layout:
        return self.config.layout

    @property
    def folder(self) -> Path:
        return self.layout.plans / self.name

    def receipt(self, job: str) -> Path:
        return self.folder / f"{job}.done"

    @cached_property
    def jobs(self) -> dict[int, list[Shard]]:
        """Each job's shards, in the order to hand them out: the longest first."""
        jobs: dict[int, list[Shard]] = {}
        own = (s for name, shards in self.shards.items() for s in shards if s.sweep == name)
        for shard in sorted(own, key=lambda shard: -shard.seconds):
            jobs.setdefault(shard.job, []).append(shard)
        return jobs

    def wall_seconds(self, job: int) -> float:
        seconds = [shard.seconds for shard in self.jobs[job]]
        return max(seconds[0], sum(seconds) / self.workers.ranks)

    def rows(self, shard: Shard) -> NDArray[np.int64]:
        return np.array(self._rows[shard.begin : shard.end])

    def freeze(self) -> Path:
        """Write the plan, for `load_plan`."""
        with atomically(self.folder / "rows.npy") as draft:
            np.save(draft, self._rows)
        with atomically(self.folder / "plan.json") as draft:
            draft.write_text(self.model_dump_json(exclude_unset=True), encoding="utf-8")
        return self.folder

    def require_latest(self) -> None:
        """A job can outlive a Snakemake that was killed, but must then give way to the next."""
        if not self.folder.exists():
            raise ValueError("a later run of the workflow has taken over this job's work")


def make_plan(config: Config, workers: Workers, names: list[str], stored: list[Stored]) -> Plan:
    """Compute what the sweeps of these names lack."""
    # A cluster's nodes may have wider vectors than the machine that plans.
    lacks = find_lacks(config, names, stored, BUILDS if workers.cluster else usable_builds())
    job_seconds = workers.job_seconds(sum(lack.seconds.sum() for lack in lacks.values()))
    own: dict[str, list[Shard]] = {name: [] for name in config.requests}
    job = offset = 0
    for name, lack in lacks.items():
        sweep = config.sweeps[name]
        for parts in cut(lack, workers, job_seconds):
            job += 1
            for part, seconds in parts:
                label = shard_name(sweep, Form.of(sweep), lack.keys[part])
                span = offset + part.start, offset + part.stop
                own[name].append(Shard(label, name, job, *span, seconds))
        offset += len(lack.rows)

    lent = {name: [s for k in lack.lenders for s in own[k]] for name, lack in lacks.items()}
    plan = Plan(
        name=uuid.uuid4().hex[:12],
        config=config,
        workers=workers,
        shards={name: shards + lent.get(name, []) for name, shards in own.items()},
        needs={
            name: Needs(
                lacks[name].stored if name in lacks else 0,
                needs.working_bytes(sweep),
                needs.merge_bytes(sweep),
                costs.merge_seconds(sweep),
            )
            for name, sweep in config.sweeps.items()
        },
        critical={name: [*sweep.grid.critical.values()] for name, sweep in config.sweeps.items()},
    )
    plan._rows = np.concatenate([np.zeros(0, np.int64), *(lack.rows for lack in lacks.values())])
    return plan


def load_plan(folder: Path) -> Plan:
    plan = Plan.model_validate_json((folder / "plan.json").read_bytes())
    plan._rows = np.load(folder / "rows.npy", mmap_mode="r")
    for name, critical in plan.critical.items():
        plan.config.sweeps[name].pin_onsets(critical)
    return plan


def discard_plans(layout: store.Layout) -> None:
    """Remove earlier plans, and the drafts of their jobs. Hold the lock to call this."""
    shutil.rmtree(layout.plans, ignore_errors=True)
    for folder in layout.folder, layout.figures, layout.pennies, layout.shards, layout.checkpoints:
        discard_drafts(folder)
