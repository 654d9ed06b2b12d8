"""The theory that results files hold."""

import math
from dataclasses import replace

import xarray as xr

from rsp_core.model import labels
from rsp_core.model.grid import Grid
from rsp_core.model.population import most_lengths
from rsp_core.model.space import ABSENT, Space
from rsp_core.runtime.progress import progress_lines
from rsp_core.sweep.sections import Sweep
from rsp_core.theory import delay, limit_cycle
from rsp_core.theory.critical_share import critical_shares
from rsp_core.theory.equations import FORMS
from rsp_core.theory.fluctuations import noise_cycles
from rsp_core.theory.hopf import onsets
from rsp_core.theory.mean_field import solutions
from rsp_core.theory.onset import MAX_MEMORIES


def predictions(sweep: Sweep, name: str) -> tuple[dict[str, labels.Variable], str | None]:
    """A sweep's variables from theory, and a notice if some could not be found."""
    grid = sweep.grid
    if most_lengths(grid.memory.values) > MAX_MEMORIES:
        return {}, f"There is no predicted onset for more than {MAX_MEMORIES} memory lengths."
    space = Space(*grid.axes[:4], ABSENT, ABSENT, ABSENT, grid.critical)
    two_memories = grid.evolving and len(grid.memories) == 2
    work = len(grid.pairs) + (2 * sweep.theory + two_memories) * math.prod(grid.shape[:3])
    report = progress_lines(f"Theory for {name}", work)
    onset = onsets(replace(space, rate=ABSENT, agents=ABSENT), "agents", report)
    variables = {key: onset[key].variable for key in ("epsilon_c", "period_c", "status")}
    if two_memories:
        shares = critical_shares(space, grid.memories, "agents", report)
        variables["critical_share"] = shares.share.variable
    if not sweep.theory:
        return variables, None

    below = noise_cycles(space, sweep.move, report)
    above = limit_cycle.cycles(space, "agents", sweep.move, 1, report)
    for key in "amplitude", "period":
        joined = below[key].fillna(above[key]).variable
        joined.attrs = {"long_name": f"predicted {below[key].long_name}"}
        variables[f"theory_{key}"] = joined
    return variables, limit_cycle.unsettled_notice(above)


def mean_fields(grid: Grid, name: str) -> xr.Dataset:
    """The delay equations from the sweep's start and at its times, in both forms."""
    absent = dict.fromkeys(("agents", "rho", "kappa", "seed"), ABSENT)
    infinite = replace(grid, **absent, followed=())  # type: ignore[arg-type]
    report = progress_lines(f"Delay equations for {name}", len(FORMS) * infinite.size)
    weights = [solutions(infinite, form, delay.TOLERANCE, 1, report).weight for form in FORMS]
    weight = xr.concat(weights, "form").variable
    weight.attrs = {"long_name": "weight by the delay equations"}
    form = xr.Variable("form", list(FORMS), {"long_name": "form of the delay equations"})
    return xr.Dataset({"theory_weight": weight}, {"form": form})
