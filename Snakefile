"""Run the sweeps in config/config.yaml, or in the file given by --configfile."""

from snakemake.utils import min_version

from rsp_core.cli.workflow import RULES, prepare

min_version("9.27")

PLAN, JOB = prepare(workflow)
PATHS = PLAN.layout


rule all:
    input:
        [PATHS.result(sweep) for sweep in PLAN.shards],
        [PATHS.figure(sweep, suffix) for sweep in PLAN.shards for suffix in ("png", "pdf")],
        PATHS.report,


include: RULES / "sweeps.smk"
include: RULES / "figures.smk"
include: RULES / "report.smk"
