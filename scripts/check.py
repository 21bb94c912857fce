from pkgutil import resolve_name

from genesieve.planning.job_logs import job
from genesieve.planning.parts import parts_of
from genesieve.tasks.checks import check_studies

with job(snakemake) as work:
    paths, studies = iter(snakemake.input.datasets), []
    for sources, datasets in work:
        prepared = {name: next(paths) for name in datasets}
        studies.append((sources, prepared, resolve_name(parts_of(sources.study).check)))
    check_studies(studies)
