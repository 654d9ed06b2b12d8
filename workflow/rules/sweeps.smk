import re

from rsp_core.sweep.needs import job_bytes

JOB_MB = {sweep: job_bytes(settings) // 10**6 for sweep, settings in PLAN.config.sweeps.items()}
SHARD_MB = {shard.name: JOB_MB[sweep] for sweep in JOB_MB for shard in PLAN.shards[sweep]}


wildcard_constraints:
    sweep="|".join(map(re.escape, PLAN.shards)),
    shard="[0-9a-f]+",


# A shard has no inputs and no params: its name says what it holds, so it is never out of date.
rule shard:
    output:
        PATHS.shard("{shard}"),
    log:
        PATHS.stored("logs", "shard-{shard}.log"),
    resources:
        mem_mb=lambda wildcards: SHARD_MB[wildcards.shard],
    message:
        "Simulating shard {wildcards.shard}"
    shell:
        "{JOB:q} shard {wildcards.shard} 2>&1 | tee -- {log:q}"


# Also for files of theory alone, which have no shards.
rule merge:
    input:
        lambda wildcards: [PATHS.shard(shard.name) for shard in PLAN.shards[wildcards.sweep]],
        stamp=PATHS.stamp("{sweep}"),
    output:
        # Without update(), Snakemake deletes the previous results before the job starts.
        update(PATHS.result("{sweep}")),
    log:
        PATHS.stored("logs", "merge-{sweep}.log"),
    message:
        "Writing {output}"
    shell:
        "{JOB:q} merge {wildcards.sweep:q} 2>&1 | tee -- {log:q}"
