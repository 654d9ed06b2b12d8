from rsp_core.sweep.pennies import OUTPUTS


rule pennies:
    input:
        [PATHS.pennies / name for names in OUTPUTS.values() for name in names],
    localrule: True


# A stamp stands for the users' files and the options, so their names never reach Snakemake.
for job, names in OUTPUTS.items():

    rule:
        name:
            f"pennies_{job}"
        input:
            PATHS.pennies_stamp(job),
        output:
            [update(PATHS.pennies / name) for name in names],
        log:
            PATHS.stored("logs", f"pennies-{job}.log"),
        localrule: True
        threads: 1 if PLAN.workers.cluster else workflow.cores
        params:
            job=job,
        message:
            "Writing {output[0]}"
        shell:
            "{JOB:q} pennies {params.job} {threads} 2>&1 | tee -- {log:q}"
