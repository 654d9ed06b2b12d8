"""What the Snakefile needs from the package."""

import atexit
import importlib.util
import io
import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any

from snakemake.cli import parse_args

from rsp_core.cli import guards, partitions, slurm
from rsp_core.cli.errors import short_errors
from rsp_core.cli.main import BUNDLE, CHOICES_VARIABLE, CONFIG_VARIABLE, DEFAULT_CONFIG
from rsp_core.kernel.loader import usable_builds
from rsp_core.runtime import machine
from rsp_core.sweep import freshness, needs
from rsp_core.sweep.catalogue import Stored, read_catalogue
from rsp_core.sweep.config import Config, read_config
from rsp_core.sweep.lock import lock
from rsp_core.sweep.plan import Plan, discard_plans, load_plan, make_plan
from rsp_core.sweep.workers import Choices, Workers

RULES = BUNDLE / "workflow" / "rules"
_PLAN_VARIABLE = "RSP_PLAN"
_LAUNCHERS_DEFAULTS = {
    "SLURM_KILL_BAD_EXIT": "1",  # Or srun would leave the other ranks waiting for a dead one.
    # Or Open MPI 4 and 5 would refuse more ranks than there are physical cores.
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}


def prepare(workflow: Any) -> tuple[Plan, list[str]]:
    """Return the plan, and the command that starts one of its jobs.

    The first Snakemake process reads the config and freezes the plan. Those that it spawns get
    the plan's path from the environment, so that an edit during the run cannot reach them.
    """
    with short_errors():
        usable_builds()
        if workflow.is_main_process:
            plan = _start(workflow)
            os.environ[_PLAN_VARIABLE] = str(plan.folder)
        else:
            slurm.keep_job_environment()
            plan = load_plan(Path(os.environ[_PLAN_VARIABLE]))
    workflow.register_envvars(_PLAN_VARIABLE)
    guards.leave_results_alone(plan.layout)
    for name, value in _LAUNCHERS_DEFAULTS.items() if plan.workers.launch else ():
        os.environ.setdefault(name, value)

    # Jobs must import this copy of the package. -P keeps the user's folder off their path.
    search = [str(BUNDLE.parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    # Snakemake would let each rank use as many threads as there are ranks.
    threads = [f"{library}_NUM_THREADS=1" for library in ("OMP", "OPENBLAS", "MKL")]
    environment = ["env", f"PYTHONPATH={os.pathsep.join(search)}", *threads]
    return plan, [*environment, sys.executable, "-P", "-m", "rsp_core.cli.jobs", str(plan.folder)]


def _start(workflow: Any) -> Plan:
    workers = _workers(workflow)
    path = _config_path(workflow.config_settings.configfiles)
    config = read_config(path)
    layout = config.layout
    # The plugin puts a job's inputs into a shell command, between double quotes.
    if workers.cluster and set(str(layout.folder.absolute())) & set("$`\\\"'"):
        raise ValueError(
            f"on a cluster, the path {layout.folder.absolute()} cannot hold quotes, $ or \\"
        )
    for name in _stale(config):
        with _blaming(path, name):
            if not workers.cluster:
                needs.require_memory(config.sweeps[name])
            needs.require_disk(config.sweeps[name], layout, 0)

    atexit.register(lock(layout).release)
    guards.recover_from_kills(workflow)
    if not (dry := workflow.output_settings.dryrun):
        discard_plans(layout)
    plan = _plan(config, workers, path)
    if not dry:
        plan.freeze()
    freshness.update_stamps(config, [name for name, shards in plan.shards.items() if shards])
    if not workers.cluster:
        if "mem_mb" not in workflow.global_resources:
            workflow.register_resource("mem_mb", machine.free_memory() // 10**6)
        workflow.register_resource("simulations", workers.slots)
    return plan


def _stale(config: Config) -> list[str]:
    return [name for name in config.sweeps if not freshness.is_current(config, name)]


def _plan(config: Config, workers: Workers, path: Path) -> Plan:
    stored: list[Stored] = []
    if names := _stale(config):
        stored, damaged = read_catalogue(config.layout)
        for each in damaged:
            print(f"{each} is damaged. Its runs are computed again where needed.", file=sys.stderr)
    plan = make_plan(config, workers, names, stored)
    for name in names:
        sweep = config.sweeps[name]
        with _blaming(path, name):
            needs.require_disk(sweep, config.layout, sweep.grid.size - plan.needs[name].stored)
    return plan


@contextmanager
def _blaming(path: Path, sweep: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}, sweep {sweep}: {error}") from None


def _workers(workflow: Any) -> Workers:
    given = {
        **workflow.config_settings.config,
        **json.loads(os.environ.get(CHOICES_VARIABLE, "{}")),
    }
    if others := [key for key in given if key not in Choices.model_fields]:
        raise ValueError(
            f"--config and a profile's `config` take only {', '.join(Choices.model_fields)}, not "
            f"{others[0]}; put a sweep's values in the config file"
        )
    choices = Choices.read("--config", given)
    resources = workflow.resource_settings
    executor = _executor() if resources.nodes is not None else None
    cluster = executor not in (None, "local", "dryrun", "touch")
    local_slots = 1 if "ranks" in given else resources.cores or 1
    slots = resources.nodes if cluster else local_slots
    workers = Workers(**dict(choices), slots=slots, cluster=cluster)
    if executor == "slurm":
        slurm.leave_job()
        workers = partitions.fit(workers, resources)
    if workers.launch:
        if not importlib.util.find_spec("mpi4py"):
            raise ValueError("several ranks need mpi4py: pip install mpi4py")
        if not shutil.which(workers.launch[0]):
            raise ValueError(
                f"the launcher {workers.launch[0]} is not on the PATH; load your site's MPI module"
            )
    return workers


def _executor() -> object:
    """Snakemake tells the workflow its executor only after reading the Snakefile."""
    with redirect_stderr(io.StringIO()):  # It would name the profile again.
        _, arguments = parse_args(sys.argv[1:])
    return arguments.executor


def _config_path(passed: Sequence[Path]) -> Path:
    paths = list(passed)
    if CONFIG_VARIABLE in os.environ:
        paths.append(Path(os.environ[CONFIG_VARIABLE]))
    if len(paths) > 1:
        raise ValueError(
            f"configs are not merged, so give only one of {', '.join(map(str, paths))}"
        )
    return paths[0] if paths else DEFAULT_CONFIG
