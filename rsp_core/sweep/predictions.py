"""The theory that results files hold."""

import math
from dataclasses import replace

import xarray as xr

from rsp_core.model.population import most_lengths
from rsp_core.model.space import ABSENT, Space
from rsp_core.runtime.progress import progress_lines
from rsp_core.sweep import store
from rsp_core.sweep.config import Config
from rsp_core.sweep.sections import Sweep
from rsp_core.theory import limit_cycle
from rsp_core.theory.critical_share import critical_shares
from rsp_core.theory.fluctuations import noise_cycles
from rsp_core.theory.hopf import onsets
from rsp_core.theory.onset import MAX_MEMORIES


def predictions(sweep: Sweep, name: str) -> tuple[dict[str, xr.Variable], str | None]:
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


def write_onsets(config: Config, name: str) -> None:
    request = config.onsets[name]
    result = onsets(request.space, request.form, progress_lines(name, request.space.size))
    with store.atomically(config.layout.result(name)) as draft:
        result.assign_attrs(request.provenance()).to_netcdf(draft, engine="netcdf4")
