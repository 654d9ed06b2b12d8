from rsp_core.figures import sources


rule draw:
    input:
        data=lambda wildcards: sources.data(PLAN.config, wildcards.sweep),
        code=lambda wildcards: sources.code(PLAN.config, wildcards.sweep),
    output:
        png=PATHS.figure("{sweep}", "png"),
        pdf=PATHS.figure("{sweep}", "pdf"),
    log:
        PATHS.stored("logs", "draw-{sweep}.log"),
    localrule: True
    message:
        "Drawing {output.png}"
    shell:
        "{JOB:q} draw {wildcards.sweep:q} 2>&1 | tee -- {log:q}"
