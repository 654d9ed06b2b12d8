"""What the Snakefile needs from the package."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rsp_core.cli.errors import short_errors
from rsp_core.cli.main import BUNDLE, CONFIG_VARIABLE, DEFAULT_CONFIG
from rsp_core.kernel.loader import usable_builds
from rsp_core.runtime import machine
from rsp_core.sweep import freshness, needs
from rsp_core.sweep.config import read_config
from rsp_core.sweep.plan import Plan, load_plan, make_plan

RULES = BUNDLE / "workflow" / "rules"
_PLAN_VARIABLE = "RSP_PLAN"


def prepare(workflow: Any) -> tuple[Plan, list[str]]:
    """Return the plan, and the command that starts one of its jobs.

    The first Snakemake process reads the config and freezes the plan. Those that it spawns get
    the plan's path from the environment, so that an edit during the run cannot reach them.
    """
    with short_errors():
        usable_builds()
        if workflow.is_main_process:
            os.environ[_PLAN_VARIABLE] = str(_start(workflow))
        workflow.register_envvars(_PLAN_VARIABLE)
        path = os.environ[_PLAN_VARIABLE]
        # Jobs must import this copy of the package. -P keeps the user's folder off their path.
        job = [sys.executable, "-P", "-m", "rsp_core.cli.jobs", path]
        search = [str(BUNDLE.parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
        return load_plan(Path(path)), ["env", f"PYTHONPATH={os.pathsep.join(search)}", *job]


def _start(workflow: Any) -> Path:
    if workflow.config_settings.config:
        raise ValueError("--config is not supported; put the values in the config file")
    path = _config_path(workflow.config_settings.configfiles)
    config = read_config(path)
    for name, sweep in config.sweeps.items():
        if freshness.is_current(config, name):
            continue
        try:
            needs.require_disk(sweep, config.layout)
            needs.require_memory(sweep)
        except ValueError as error:
            raise ValueError(f"{path}, sweep {name}: {error}") from None

    freshness.update_stamps(config)
    if "mem_mb" not in workflow.global_resources:
        workflow.register_resource("mem_mb", machine.free_memory() // 10**6)
    return make_plan(config).freeze()


def _config_path(passed: Sequence[Path]) -> Path:
    paths = list(passed)
    if CONFIG_VARIABLE in os.environ:
        paths.append(Path(os.environ[CONFIG_VARIABLE]))
    if len(paths) > 1:
        raise ValueError(
            f"configs are not merged, so give only one of {', '.join(map(str, paths))}"
        )
    return paths[0] if paths else DEFAULT_CONFIG
