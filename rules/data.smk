rule fetch:
    output:
        temp(touch(plan.output_of("fetch"))),
    log:
        f"{LOGS}/fetch/{{name}}.log",
    localrule: True
    conda:
        "../envs/genesieve.yaml"
    params:
        job=job_of("fetch"),
    script:
        "../scripts/fetch.py"


rule prepare:
    """Read a dataset's files, or join other datasets, into one stored matrix."""
    input:
        files=lambda wildcards: source_files(input_of("prepare", "files")(wildcards)),
        parts=input_of("prepare", "parts"),
    output:
        plan.output_of("prepare"),
    log:
        f"{LOGS}/prepare/{{name}}.log",
    priority: 3
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested("prepare"),
    params:
        job=job_of("prepare"),
    script:
        "../scripts/prepare.py"


rule check:
    """Refuse bad data and unusable methods before any fit."""
    input:
        datasets=input_of("check", "datasets"),
    output:
        touch(plan.output_of("check")),
    log:
        f"{LOGS}/check/{{name}}.log",
    priority: 4
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested("check"),
    params:
        job=job_of("check"),
    script:
        "../scripts/check.py"
