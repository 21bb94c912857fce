rule fit:
    """A batch of methods × grid points × splits on one dataset. The fits are stored beside the output."""
    input:
        dataset=input_of("fit", "dataset"),
        checks=lambda wildcards: this_run.checks_before(job_of("fit")(wildcards)),
    output:
        touch(plan.output_of("fit")),
    log:
        f"{LOGS}/fit/{{name}}.log",
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested("fit"),
    params:
        job=job_of("fit"),
    script:
        "../scripts/fit.py"


rule score:
    """Tune and score a study's methods on one dataset, from their stored predictions."""
    input:
        dataset=input_of("score", "dataset"),
        fits=input_of("score", "fits"),
    output:
        plan.output_of("score"),
    log:
        f"{LOGS}/score/{{name}}.log",
    priority: 1
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested("score"),
    params:
        job=job_of("score"),
    script:
        "../scripts/score.py"


rule refit:
    """A batch of methods at their chosen grid points, on all samples. The output lists the stored refits."""
    input:
        dataset=input_of("refit", "dataset"),
        scores=input_of("refit", "scores"),
    output:
        plan.output_of("refit"),
    log:
        f"{LOGS}/refit/{{name}}.log",
    priority: 1
    conda:
        "../envs/genesieve.yaml"
    threads: lambda wildcards: job_of("refit")(wildcards).request.threads
    resources:
        **requested("refit"),
    params:
        job=job_of("refit"),
    script:
        "../scripts/refit.py"


rule validate:
    """Apply a dataset's final models to its validation cohorts."""
    input:
        dataset=input_of("validate", "dataset"),
        refits=input_of("validate", "refits"),
        cohorts=input_of("validate", "cohorts"),
    output:
        plan.output_of("validate"),
    log:
        f"{LOGS}/validate/{{name}}.log",
    priority: 1
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested("validate"),
    params:
        job=job_of("validate"),
    script:
        "../scripts/validate.py"
