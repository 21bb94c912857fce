from pathlib import Path
from pkgutil import resolve_name

from genesieve.files import atomic, remove_siblings
from genesieve.planning.job_logs import job, reading
from genesieve.planning.ownership import replacing
from genesieve.planning.parts import parts_of

with job(snakemake) as sources:
    remove_siblings(snakemake.output.section)
    with (
        # Written last: if the section exists, the tables are complete.
        atomic(snakemake.output.section) as section,
        replacing(Path(snakemake.output[0]).parent) as folder,
        reading(snakemake.params.job.checksums),
    ):
        parts = parts_of(sources.study)
        study = resolve_name(parts.results).load(sources, snakemake.input)
        resolve_name(parts.build)(study, folder, section)
        sources.origin.save(folder)
