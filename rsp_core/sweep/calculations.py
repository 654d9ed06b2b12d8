"""The results files that play no agents, and so have no shards."""

import xarray as xr

from rsp_core.analysis.compare_estimators import distributions
from rsp_core.files.writing import write_results
from rsp_core.runtime.drafts import atomically
from rsp_core.runtime.progress import progress_lines
from rsp_core.sweep.plan import Plan
from rsp_core.sweep.sections import Derivatives, Domains, Estimators, Onsets, Request
from rsp_core.theory.closed_forms import closed_forms
from rsp_core.theory.domains import replies
from rsp_core.theory.hopf import onsets
from rsp_core.theory.response import response


def write_calculation(plan: Plan, name: str) -> None:
    request = plan.config.requests[name]
    result = _calculate(request, name).assign_attrs(request.provenance())
    with atomically(plan.layout.result(name)) as draft:
        write_results(result, draft, name)
        plan.require_latest()


def _calculate(request: Request, name: str) -> xr.Dataset:
    match request:
        case Onsets():
            return onsets(request.space, request.form, progress_lines(name, request.space.size))
        case Domains():
            return replies(request.space)
        case Estimators():
            return distributions(request.trials, progress_lines(name, request.trials.sequences))
        case Derivatives():
            exact = response(memory=request.memories, payoffs=(1, 1, 1), weight=[1 / 3] * 3)
            return exact.assign(closed_forms(memory=request.memories))
    raise TypeError(f"{name} is a sweep")
