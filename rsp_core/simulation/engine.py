"""Playing batches on threads."""

from collections.abc import Sequence

from rsp_core.kernel.batch import Playing, play, play_following, play_selection
from rsp_core.model.grid import Grid, Trajectories
from rsp_core.runtime import machine
from rsp_core.runtime.progress import progress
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

    def task(batch: Batch) -> Task:
        for done in start(batch, outputs, [run.row for run in batch.runs]):
            yield done * len(batch.runs)

    batches = packing.pack(grid, rows, spare // (2 * threads))
    with progress("Simulating", grid.work(rows).sum()) as report:
        run_all(map(task, batches), threads, report)
    return outputs


def start(batch: Batch, outputs: Trajectories, places: Sequence[int]) -> Playing:
    """Each of the batch's runs will write its trajectories to its place in the outputs."""
    build, cohort, rules, runs = batch
    if cohort.counts:
        own = {name: array[places[0]] for name, array in outputs.items()}
        return play_selection(build, cohort, rules, runs[0].game, runs[0].selection, **own)
    lanes = {name: [array[place] for place in places] for name, array in outputs.items()}
    if cohort.followed:
        return play_following(build, cohort, rules, **lanes)
    return play(build, cohort, rules, lanes["weight"])
