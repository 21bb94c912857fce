from pathlib import Path
from pkgutil import resolve_name

from genesieve.data.dataset import Dataset
from genesieve.planning.job_logs import job

with job(snakemake) as (scored, *settings):
    dataset, parent = Dataset.load(snakemake.input.dataset[0]), Path(snakemake.input.fits[0]).parent
    fits = {own.name: own.stored_fits(parent, dataset.checksum).load() for own in scored}
    score = resolve_name(scored[0].parts.score)
    score(dataset, {own.name: own.experiment for own in scored}, fits, *settings).save(snakemake.output[0])
