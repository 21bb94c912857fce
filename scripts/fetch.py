from pathlib import Path

from genesieve.data.download import download
from genesieve.jobs import job

with job(snakemake):
    download(snakemake.params.source, Path(snakemake.output[0]))
