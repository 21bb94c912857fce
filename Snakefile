"""genesieve: fetch → prepare → fit → refit → tables → report."""

from snakemake.utils import min_version

min_version("9.20")


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/evaluation.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
        [plan.section(study) for study in plan.studies],
