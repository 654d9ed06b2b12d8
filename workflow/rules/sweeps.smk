import re

from rsp_core.cli import requests, slurm

RECEIPT = PLAN.receipt("{job}")
LARGE = requests.large_merges(PLAN)
# Snakemake gives a rule's retries to the process inside a submitted job too.
RETRIES = requests.retries(PLAN) if PLAN.workers.cluster and workflow.is_main_process else None


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    sweep=one_of(PLAN.shards),


# Snakemake deletes a failed job's outputs, so shards and checkpoints are not among them. The
# shell gives way to the job, and tee outlasts a signal, so that the job has time to save its work.
rule simulate:
    output:
        RECEIPT,
    wildcard_constraints:
        job=r"\d+",
    log:
        PATHS.stored("logs", "simulate-{job}.log"),
    threads: 1 if PLAN.workers.cluster else PLAN.workers.ranks
    resources:
        **requests.simulation(PLAN),
    retries: RETRIES
    params:
        command=[*slurm.launch(PLAN.workers), *JOB],
        sweep=lambda wildcards: PLAN.jobs[int(wildcards.job)][0].sweep,
    message:
        "Simulating {params.sweep}, in job {wildcards.job}"
    shell:
        "exec {params.command:q} simulate {wildcards.job} < /dev/null "
        "> >(trap '' INT TERM; exec tee -- {log:q}) 2>&1"


# Snakemake reruns a job whose list of inputs has changed. This keeps a merge's list the same.
rule gather:
    input:
        lambda wildcards: expand(RECEIPT, job={s.job for s in PLAN.shards[wildcards.sweep]}),
    output:
        touch(PATHS.ready("{sweep}")),
    wildcard_constraints:
        sweep=one_of(name for name, shards in PLAN.shards.items() if shards),
    localrule: True
    message:
        "The runs of {wildcards.sweep} are stored"


# Also for files of theory alone, which have no runs.
rule merge:
    input:
        PATHS.ready("{sweep}"),
        PATHS.stamp("{sweep}"),
    output:
        # Without update(), Snakemake deletes the previous results before the job starts.
        update(PATHS.result("{sweep}")),
    wildcard_constraints:
        sweep=one_of(name for name in PLAN.shards if name not in LARGE),
    log:
        PATHS.stored("logs", "merge-{sweep}.log"),
    localrule: True
    message:
        "Writing {output}"
    shell:
        "{JOB:q} merge {wildcards.sweep:q} 2>&1 | tee -- {log:q}"


use rule merge as merge_large with:
    wildcard_constraints:
        sweep=one_of(LARGE),
    resources:
        **requests.large_merge(PLAN),
    retries: RETRIES
    localrule: False
