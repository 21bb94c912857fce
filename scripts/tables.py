from dataclasses import replace
from pathlib import Path

from genesieve.files import atomic, remove_siblings, replacing
from genesieve.planning.job_logs import job
from genesieve.report.build import build_study

with job(snakemake):
    # The plan's paths lack the `prefix` of a workflow that uses this one as a module.
    study = snakemake.params.study
    study = replace(
        study,
        datasets=dict(zip(study.datasets, map(Path, snakemake.input.datasets), strict=True)),
        results=dict(zip(study.results, map(Path, snakemake.input.results), strict=True)),
    )
    remove_siblings(snakemake.output.section)
    with atomic(snakemake.output.section) as section, replacing(Path(snakemake.output[0]).parent) as folder:
        build_study(study, folder, section)
