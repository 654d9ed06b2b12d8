"""Playing a shard's runs in this thread, with pauses for checkpoints."""

from collections.abc import Iterator
from typing import NamedTuple

from rsp_core.kernel.batch import Playing
from rsp_core.model.grid import Trajectories
from rsp_core.runtime.pace import Pace
from rsp_core.runtime.progress import Report, progress_lines
from rsp_core.runtime.ranks import Team
from rsp_core.simulation.engine import start
from rsp_core.simulation.packing import Batch, pack
from rsp_core.sweep import needs
from rsp_core.sweep.checkpoints import START, Checkpoints
from rsp_core.sweep.group import Group
from rsp_core.sweep.sections import Sweep
from rsp_core.sweep.shard_files import Runs


class _Flight(NamedTuple):
    """A batch that is being played."""

    batch: Batch
    outputs: Trajectories
    playing: Playing
    steps: Iterator[float]


class Player:
    def __init__(self, sweep: Sweep, checkpoints: Checkpoints, team: Team, title: str) -> None:
        self._sweep, self._checkpoints, self._team = sweep, checkpoints, team
        self._starts = list(checkpoints.by_position())
        grid = sweep.grid
        work = sum(
            (grid.work(rows) * (1 - sampled / grid.lengths(rows))).sum()
            for (sampled, _), rows in self._starts
        )
        self._report: Report = progress_lines(title, work) if team.leads else lambda _: None
        self._flights = self._begin()
        self._finished: list[int] = []  # Rows whose checkpoints are obsolete once they are stored.
        self.flight: _Flight | None = None

    def _begin(self) -> Iterator[_Flight]:
        grid = self._sweep.grid
        for position, rows in self._starts:
            for batch in pack(grid, rows, needs.BATCH_BYTES):
                outputs = grid.empty_trajectories(len(batch.runs), batch.cohort.samples)
                playing = start(batch, outputs, range(len(batch.runs)))
                if position != START:
                    self._checkpoints.load(_rows(batch), position, playing, outputs)
                yield _Flight(batch, outputs, playing, iter(playing))
                del playing  # Before the next state is filled.

    def play(self, pace: Pace) -> Iterator[Runs]:
        """Yield finished runs, until a checkpoint is due or none is left."""
        group = Group(self._sweep)
        while self._play_batch(pace, group):
            if group.full:
                yield from group.measured()
        yield from group.measured()

    def _play_batch(self, pace: Pace, group: Group) -> bool:
        self.flight = self.flight or next(self._flights, None)
        if not self.flight:
            return False
        batch, outputs, _, steps = self.flight
        for work in steps:
            self._report(work * len(batch.runs))
            self._team.serve()
            if pace.due:
                return False
        group.add(batch, outputs)
        self._finished += self._checkpoints.saved.keys() & _rows(batch)
        self.flight = None
        return True

    def save(self) -> None:
        """Call this once the runs that `play` yielded are stored."""
        assert self.flight
        self._checkpoints.save(_rows(self.flight.batch), self.flight.playing, self.flight.outputs)
        self._checkpoints.remove(self._finished)


def _rows(batch: Batch) -> list[int]:
    return [run.row for run in batch.runs]
