from rsp_core.figures.sources import sources


rule draw:
    input:
        lambda wildcards: sources(PLAN.config, wildcards.sweep),
    output:
        png=PATHS.figure("{sweep}", "png"),
        pdf=PATHS.figure("{sweep}", "pdf"),
    log:
        PATHS.stored("logs", "draw-{sweep}.log"),
    message:
        "Drawing {output.png}"
    shell:
        "{JOB:q} draw {wildcards.sweep:q} 2>&1 | tee -- {log:q}"
