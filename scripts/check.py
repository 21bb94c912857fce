from genesieve.evaluation.checks import check_studies
from genesieve.planning.job_logs import job

with job(snakemake) as studies:
    paths = iter(snakemake.input.datasets)
    check_studies((sources, {name: next(paths) for name in names}) for sources, names in studies)
