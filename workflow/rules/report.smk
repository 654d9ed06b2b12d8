from rsp_core.claims import sources as claim_sources
from rsp_core.report import sources as report_sources


# The report links to its pages.
include: "pennies.smk"


rule claims:
    input:
        data=[PATHS.result(name) for name in claim_sources.names(PLAN.config)],
        code=claim_sources.code(),
    output:
        update(PATHS.claims),
    log:
        PATHS.stored("logs", "claims.log"),
    localrule: True
    message:
        "Checking the paper's claims"
    shell:
        "{JOB:q} claims 2>&1 | tee -- {log:q}"


rule report:
    input:
        data=report_sources.data(PLAN.config),
        code=report_sources.code(),
        stamp=PATHS.report_stamp,
    output:
        update(PATHS.report),
    log:
        PATHS.stored("logs", "report.log"),
    localrule: True
    message:
        "Writing {output}"
    shell:
        "{JOB:q} report 2>&1 | tee -- {log:q}"
