rule fit:
    """A batch of one method's (grid point, fold) pairs on one dataset."""
    input:
        dataset=lambda wildcards: batched(wildcards).dataset,
    output:
        f"{WORK}/fits/{{name}}/{{start,[0-9]+}}-{{stop,[0-9]+}}.npz",
    log:
        f"{LOGS}/fit/{{name}}/{{start}}-{{stop}}.log",
    priority: 1
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested(batch_request),
    params:
        experiment=lambda wildcards: batched(wildcards).workload.experiment,
        code=lambda wildcards: batched(wildcards).editable_code,
        code_dir=str(plan.code_dir),
    script:
        "../scripts/fit.py"


rule refit:
    """Tune, refit on all samples and score. A grid too small to batch is cross-validated here too."""
    input:
        dataset=lambda wildcards: evaluation(wildcards).dataset,
        fits=lambda wildcards: evaluation(wildcards).batch_files,
    output:
        f"{WORK}/results/{{name}}.npz",
    log:
        f"{LOGS}/refit/{{name}}.log",
    conda:
        "../envs/genesieve.yaml"
    threads: lambda wildcards: evaluation(wildcards).refit_request.threads
    resources:
        **requested(lambda wildcards: evaluation(wildcards).refit_request),
    params:
        experiment=lambda wildcards: evaluation(wildcards).workload.experiment,
        code=lambda wildcards: evaluation(wildcards).editable_code,
        code_dir=str(plan.code_dir),
    script:
        "../scripts/refit.py"
