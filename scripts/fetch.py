from genesieve.data.download import download
from genesieve.errors import InputError
from genesieve.planning.job_logs import job

with job(snakemake) as (source, target, failure):
    # A user's URL was tried before planning, and no job has its secrets.
    if source.may_change:
        raise InputError(failure or f"{target} is missing. Run the same command again.")
    download(source, target)
