"""Playing batches on threads."""

from collections.abc import Callable, Iterator

from rsp_core.kernel.batch import play, play_following, play_selection
from rsp_core.model.grid import Grid, Trajectories
from rsp_core.runtime import machine
from rsp_core.runtime.progress import Report, progress
from rsp_core.runtime.threads import Task, run_all
from rsp_core.simulation import packing
from rsp_core.simulation.packing import Batch


def play_grid(grid: Grid, threads: int) -> Trajectories:
    """Every run at once, if this machine has the memory."""
    state = packing.state_bytes(grid)
    remedy = "a longer interval, a shorter duration or fewer runs, or use `rsp run`"
    spare = machine.require_memory(state, grid.trajectory_bytes, remedy)
    threads = min(threads, grid.size, spare // state)

    outputs, rows = grid.blank_trajectories(), grid.rows()
    batches = packing.pack(grid, rows, spare // (2 * threads))
    with progress("Simulating", grid.work(rows).sum()) as report:
        play_all(batches, outputs, int, threads, report)
    return outputs


def play_all(
    batches: Iterator[Batch],
    outputs: Trajectories,
    place: Callable[[int], int],
    workers: int,
    report: Report,
) -> None:
    """Write each run's trajectories to the outputs, at the place for its row."""

    def task(batch: Batch) -> Task:
        build, cohort, rules, runs = batch
        if cohort.counts:
            (run,) = runs
            own = {name: array[place(run.row)] for name, array in outputs.items()}
            yield from play_selection(build, cohort, rules, run.game, run.selection, **own)
            return
        lanes = {name: [array[place(run.row)] for run in runs] for name, array in outputs.items()}
        steps = (
            play_following(build, cohort, rules, **lanes)
            if cohort.followed
            else play(build, cohort, rules, lanes["weight"])
        )
        for done in steps:
            yield done * len(runs)

    run_all(map(task, batches), workers, report)
