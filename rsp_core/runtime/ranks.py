"""Sharing a list of tasks between the ranks of an MPI job. A job of one rank needs no MPI."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

lazy from mpi4py import MPI
lazy from mpi4py.run import set_abort_status

from rsp_core.runtime.pace import Stopped

_IDLE_SECONDS = 0.002


class Team:
    """One process, which does every task itself."""

    leads = True
    neighbours = 1  # Ranks on this machine, including this one.

    def share(self, tasks: int) -> Iterator[int]:
        """The numbers of this rank's tasks. Ask for each only when free to do it."""
        return iter(range(tasks))

    def serve(self) -> None:
        """Call this often during a task."""


class _World(Team):
    """Rank 0 hands out tasks between the steps of its own, so that every rank computes."""

    def __init__(self, world: MPI.Intracomm) -> None:
        self._world, self.leads = world, world.rank == 0
        self._left: Iterator[int] = iter(())
        self.neighbours = world.Split_type(MPI.COMM_TYPE_SHARED).size

    def share(self, tasks: int) -> Iterator[int]:
        world = self._world
        self._left = iter(range(world.size, tasks))
        task = world.rank if world.rank < tasks else None
        while task is not None:
            yield task
            task = next(self._left, None) if self.leads else world.sendrecv(world.rank, 0, source=0)

    def serve(self) -> None:
        while self.leads and self._world.iprobe():
            self._world.send(next(self._left, None), self._world.recv())

    def wait(self) -> None:
        """Until all have finished. A blocking call would spin, and would leave others unserved."""
        barrier = self._world.Ibarrier()
        while not barrier.Test():
            self.serve()
            time.sleep(_IDLE_SECONDS)


@contextmanager
def team(ranks: int) -> Iterator[Team]:
    """An error on one rank ends all of them. A stop waits until the others have saved too."""
    if ranks == 1:
        yield Team()
        return
    world = _World(_join(ranks))
    try:
        yield world
    except Stopped:
        world.wait()
        raise
    except BaseException:
        set_abort_status(1)  # At exit, and so after the message.
        raise
    world.wait()


def _join(ranks: int) -> MPI.Intracomm:
    try:
        world = MPI.COMM_WORLD
    except (ImportError, RuntimeError) as error:
        raise OSError(
            f"mpi4py finds no MPI library ({str(error).splitlines()[0]}). Load your site's MPI "
            "module, or build mpi4py against it: pip install --force-reinstall --no-binary mpi4py "
            "mpi4py"
        ) from None
    if world.size != ranks:
        raise ValueError(
            f"{ranks} ranks were launched, but this one is in a world of {world.size}: the "
            f"launcher does not match mpi4py's library, {MPI.get_vendor()[0]}. Name one that "
            "does, with --launcher or in the profile. srun may need an option such as --mpi=pmix."
        )
    return world
