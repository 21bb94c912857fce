# One rule per study, because only one of its outputs has the hash in its name.
for name, tables in plan.tables.items():

    rule:
        name:
            "tables_" + rule_suffix(name)
        input:
            **(
                tables.inputs
                | {"annotation": source_files(tables.inputs["annotation"])}
            ),
            checks=this_run.checks_before(tables),
        output:
            # Not the folders themselves, which Snakemake would delete with any file of the user's.
            [plan.outdir / name / file for file in study_files(plan.studies[name])],
            touch(plan.outdir / name / "figures" / ".complete"),
            section=tables.output,
        log:
            LOGS / "tables" / f"{name}.log",
        priority: 2
        localrule: True
        conda:
            "../envs/genesieve.yaml"
        threads: 1
        params:
            job=lambda wildcards, tables=tables: tables,
        script:
            "../scripts/tables.py"


rule report:
    input:
        **plan.report.inputs,
    output:
        page=plan.outdir / "report.html",
        summary=plan.report.output,
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    params:
        job=lambda wildcards: plan.report,
    script:
        "../scripts/report.py"


this_run.refuse_overwrites(rules.report.output.page)
