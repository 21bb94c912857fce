rule fetch:
    output:
        f"{plan.cache}/{{file}}",
    log:
        f"{LOGS}/fetch/{{file}}.log",
    wildcard_constraints:
        file="|".join(map(re.escape, plan.downloads)) or "$^",
    localrule: True
    conda:
        "../envs/genesieve.yaml"
    params:
        source=lambda wildcards: plan.downloads[wildcards.file],
    script:
        "../scripts/fetch.py"


rule prepare:
    input:
        # The output's name has the files' checksums, so their dates do not matter.
        files=lambda wildcards: ancient(list(map(str, preparation(wildcards).files))),
        parts=lambda wildcards: preparation(wildcards).parts,
    output:
        f"{WORK}/data/{{stem}}.npz",
    log:
        f"{LOGS}/prepare/{{stem}}.log",
    priority: 2
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    resources:
        **requested(lambda wildcards: preparation(wildcards).request),
    params:
        recipe=lambda wildcards: preparation(wildcards).recipe,
    script:
        "../scripts/prepare.py"
