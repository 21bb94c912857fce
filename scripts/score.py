from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.evaluation.predictions import FitFolder
from genesieve.evaluation.scoring import score
from genesieve.planning.job_logs import job

with job(snakemake) as (scored, *settings):
    dataset, parent = Dataset.load(snakemake.input.dataset[0]), Path(snakemake.input.fits[0]).parent
    fits = {own.name: FitFolder(own.fit_folder(parent, dataset.checksum)).load() for own in scored}
    score(dataset, {own.name: own.experiment for own in scored}, fits, *settings).save(snakemake.output[0])
