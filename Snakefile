# genesieve: fetch → prepare → check → fit → score → refit → validate → tables → report.

from snakemake.utils import min_version

min_version("9.20")


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/evaluation.smk"
include: "rules/report.smk"


# The first rule of this file, so the default. `default_target` would override a parent workflow's.
rule all:
    input:
        rules.report.output,
        plan.report.inputs["sections"],
