from genesieve.evaluation.checks import check_study
from genesieve.planning.job_logs import job

with job(snakemake) as studies:
    paths = iter(snakemake.input.datasets)
    for sources, names in studies:
        check_study(sources, {name: next(paths) for name in names})
