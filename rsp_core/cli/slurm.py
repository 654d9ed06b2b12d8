"""Giving a SLURM job the variables and the srun that Snakemake's plugin would not."""

import json
import os

from rsp_core.sweep.workers import Workers

_JOB_VARIABLE = "RSP_SLURM_JOB"
# What a site sets for its users, as opposed to what SLURM sets for a job.
_SITE_VARIABLES = "SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_MPI_TYPE"


def leave_job() -> None:
    """For a workflow that is itself a job. The plugin would drop the site's variables as well."""
    if "SLURM_JOB_ID" in os.environ:
        for name in list(os.environ):
            if name.startswith("SLURM_") and name not in _SITE_VARIABLES:
                del os.environ[name]


def keep_job_environment() -> None:
    """Call this in both of a job's Snakemake processes.

    Between them, the plugin drops SLURM's variables. Then mpiexec cannot find the job's nodes,
    and on a cluster that sets SLURM_CONF, srun cannot find the cluster.
    """
    if "SLURM_JOB_ID" in os.environ:
        own = {key: text for key, text in os.environ.items() if key.startswith("SLURM_")}
        os.environ.update(json.loads(os.environ.setdefault(_JOB_VARIABLE, json.dumps(own))))


def launch(workers: Workers) -> list[str]:
    """A lone rank needs srun too, as SLURM warns only what srun started of the time limit."""
    return workers.launch or (["srun", "-n", "1"] if _JOB_VARIABLE in os.environ else [])
