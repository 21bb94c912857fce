from genesieve.data.dataset import Dataset
from genesieve.evaluation.cross_validation import cross_validate
from genesieve.planning.job_logs import job

with job(snakemake):
    dataset = Dataset.load(snakemake.input.dataset)
    batch = range(int(snakemake.wildcards.start), int(snakemake.wildcards.stop))
    cross_validate(dataset, snakemake.params.experiment, batch).save(snakemake.output[0])
