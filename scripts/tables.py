from pathlib import Path

from genesieve.files import atomic, remove_siblings
from genesieve.planning.job_logs import job, reading
from genesieve.planning.ownership import replacing
from genesieve.report.build import build_study
from genesieve.report.study import StudyResults

with job(snakemake) as sources:
    remove_siblings(snakemake.output.section)
    with (
        # Written last: if the section exists, the tables are complete.
        atomic(snakemake.output.section) as section,
        replacing(Path(snakemake.output[0]).parent) as folder,
        reading(snakemake.params.job.checksums),
    ):
        study = StudyResults.load(sources, snakemake.input)
        build_study(study, folder, section)
