from pathlib import Path

from genesieve.data.download import download
from genesieve.planning.job_logs import job

with job(snakemake) as source:
    download(source, Path(snakemake.output[0]))
