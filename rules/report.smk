# One rule per study, because only one of its outputs has the hash in its name.
for name, study in plan.studies.items():

    rule:
        name:
            "tables_" + rule_suffix(name)
        input:
            datasets=list(study.datasets.values()),
            results=list(study.results.values()),
            annotation=ancient(list(map(str, study.annotation.values()))),
        output:
            [plan.outdir / name / file for file in study_files(study.study)],
            # Not the two folders themselves, which Snakemake would delete with any file of the user's.
            plan.outdir / name / "tables" / "tables.xlsx",
            touch(plan.outdir / name / "figures" / ".complete"),
            section=plan.section(name),
        log:
            LOGS / "tables" / f"{name}.log",
        localrule: True
        conda:
            "../envs/genesieve.yaml"
        threads: 1
        params:
            study=lambda wildcards, study=study: study,
        script:
            "../scripts/tables.py"


rule report:
    input:
        sections=[plan.section(study) for study in plan.studies],
    output:
        page=plan.outdir / "report.html",
        stamp=plan.report_stamp,
    log:
        LOGS / "report.log",
    localrule: True
    conda:
        "../envs/genesieve.yaml"
    threads: 1
    params:
        settings=lambda wildcards: plan.settings,
    script:
        "../scripts/report.py"
