from genesieve.data.dataset import Dataset
from genesieve.evaluation.cross_validation import Fits
from genesieve.evaluation.refit import evaluate
from genesieve.planning.job_logs import job

with job(snakemake):
    dataset = Dataset.load(snakemake.input.dataset)
    fits = Fits.load(snakemake.input.fits) if snakemake.input.fits else None
    evaluate(dataset, snakemake.params.experiment, fits).save(snakemake.output[0])
