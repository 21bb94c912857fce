from pathlib import Path

from genesieve.files import atomic, remove_siblings, replacing
from genesieve.planning.job_logs import job
from genesieve.report.build import build_study
from genesieve.report.study import StudyResults

with job(snakemake) as sources:
    study = StudyResults.load(
        sources, snakemake.input.datasets, snakemake.input.scores, snakemake.input.refits
    )
    remove_siblings(snakemake.output.section)
    # Written last: if the section exists, the tables are complete.
    with atomic(snakemake.output.section) as section, replacing(Path(snakemake.output[0]).parent) as folder:
        build_study(study, folder, section)
